"""The Z-machine's processor, compiled: it runs a story in the memory of Jericho's Frotz, within a budget.

Instructions are decoded once. Arithmetic, calls and the reading of objects run here, with their bounds checked.
Text, input and changes to objects go to Frotz, so that the replies and the world's changes are Jericho's own.
Opcodes are those of the Z-Machine Standards Document 1.1, section 14.

The kernels stay in one file because numba's cache misses an edit to a function that is called from another.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types

from cogagent.memory.compiled import inner, intrinsic, kernel

LINKS = (
    *("zmp", "pcp", "sp", "fp", "stack", "frame_count", "emulator_halted", "next_action", "ostream_screen", "zargs"),
    *("move_diff_cnt", "attr_diff_cnt", "attr_clr_cnt", "ram_diff_cnt", "run_opcode", "flush_buffer", "memory_close"),
    *("z_set_window", "update_special_ram", "update_ram_diff", "dumb_get_screen", "dumb_clear_screen"),
    *("clean_observation", "set_narrative_text", "get_score", "game_over", "victory", "world_changed"),
    *("get_cleaned_world_diff", "getRngA", "getRngInterval", "getRngCounter", "setRng", "get_moves"),
    "set_random_seed",
)
"""The symbols of Frotz whose addresses a machine starts with. Its own registers follow."""
(ZMP, PCP, SP, FP, STACK, FRAMES, HALTED_FLAG, NEXT_ACTION, SCREEN, ZARGS) = range(10)
(MOVES, SETS, CLEARS, RAM_CHANGES, RUN_OPCODE, FLUSH, CLOSE_STREAM, SET_WINDOW, MARK_RAM, COMPARE_RAM) = range(10, 20)
(GET_SCREEN, CLEAR_SCREEN, CLEAN, NARRATE, GET_SCORE, GAME_OVER, VICTORY, CHANGED, GET_CHANGES) = range(20, 29)
(GET_RNG, GET_INTERVAL, GET_COUNTER, SET_RNG, GET_MOVES, SET_SEED) = range(29, 35)
(ORIGINAL, SIZE, DYNAMIC, CODE, ROWS, ROWS_USED) = range(len(LINKS), len(LINKS) + 6)
(LINE_LENGTH, SPENT, PROMPTED, PROMPT, PLAYER, SEED, TYPED, REGISTERS) = range(ROWS_USED + 1, ROWS_USED + 9)

WAITING, QUIT, HALTED, HUNG = range(4)
VALID, WON, LOST, TOOK, TIMED = 1, 2, 4, 8, 16
STACK_WORDS = 1024
FROTZ_LINE = 200
"""Frotz adds a command to what the game left in its buffer, and would overrun this many bytes."""
HEADER_WORDS = 9
"""A state is 64-bit words: registers, the stack in use, a bitmap of the changed words of memory, and those words.

The last register holds the score, above a byte that says whether the game waits for a single key.
"""

# A decoded instruction is a row. An operand is a constant, or below zero: the stack, a local or a global's address.
(OP, A, B, STORE, NEXT, TARGET, SENSE, PC, COUNT, END, MORE) = range(11)
ROW = 16
TOP, GLOBAL = -1, -32
(UNKNOWN, FROTZ, STOP, EXIT, READ, MOVE, EQUAL, AMONG, LESS, GREATER, STEP_UP, STEP_DOWN, TEST, OR, AND) = range(15)
(ADD, SUB, MUL, DIV, MOD, LOAD_WORD, LOAD_BYTE, STORE_WORD, STORE_BYTE, CALL, RETURN, ARGUMENTS) = range(15, 27)
(INSIDE, HAS, PARENT, SIBLING, CHILD, PROPERTY, ADDRESS, LENGTH, UNLINK, WINDOW) = range(27, 37)
STORES, BRANCHES = 0x100, 0x200
_TWO = {1: AMONG | BRANCHES, 2: LESS | BRANCHES, 3: GREATER | BRANCHES, 4: STEP_DOWN | BRANCHES}
_TWO |= {5: STEP_UP | BRANCHES, 6: INSIDE | BRANCHES, 7: TEST | BRANCHES, 10: HAS | BRANCHES, 14: UNLINK, 26: CALL}
_TWO |= {n: op | STORES for n, op in {8: OR, 9: AND, 15: LOAD_WORD, 16: LOAD_BYTE, 17: PROPERTY, 18: ADDRESS}.items()}
_TWO |= {n: op | STORES for n, op in {20: ADD, 21: SUB, 22: MUL, 23: DIV, 24: MOD, 25: CALL}.items()}
_ONE = {0x80: EQUAL | BRANCHES, 0x81: SIBLING | STORES | BRANCHES, 0x82: CHILD | STORES | BRANCHES, 0x89: UNLINK}
_ONE |= {0x83: PARENT | STORES, 0x84: LENGTH | STORES, 0x88: CALL | STORES, 0x8B: RETURN}
_REST = {0xB0: RETURN, 0xB1: RETURN, 0xB8: RETURN, 0xBA: EXIT, 0xE0: CALL | STORES, 0xE1: STORE_WORD, 0xE2: STORE_BYTE}
_REST |= {0xE4: READ, 0xEC: CALL | STORES, 0xF6: READ, 0xF9: CALL, 0xFA: CALL, 0xFF: ARGUMENTS | BRANCHES}
_REST |= {0xEA: WINDOW, 0xEF: WINDOW}
OPCODES = np.array([(_TWO | _ONE | _REST).get(number, FROTZ) for number in range(256)], np.int64)
NO_FILE = np.frombuffer(b"/dev/null/-\n\0", np.uint8)
"""The answer that Frotz gets whenever it asks for a file's name. No such file can be opened."""
TAKEN = np.frombuffer(b"(Taken)", np.uint8)

wide: Any = np.int64


def _pointer(element: Any) -> Any:
    @intrinsic
    def at(_: Any, address: Any) -> Any:
        pointer = types.CPointer(element)
        return pointer(types.int64), lambda context, builder, _, args: builder.inttoptr(
            args[0], context.get_value_type(pointer)
        )

    return at


bytes_at, words_at, ints_at, longs_at = map(_pointer, (types.uint8, types.uint16, types.int32, types.int64))


def _invoke(_: Any, address: Any, first: Any, second: Any, third: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        function = ir.FunctionType(ir.IntType(64), [ir.IntType(64)] * 3)
        return builder.call(builder.inttoptr(args[0], function.as_pointer()), args[1:])

    return types.int64(*[types.int64] * 4), generate


invoke: Any = intrinsic(_invoke)
"""Calls a C function of up to three integers or pointers."""


@inner
def _word(memory: Any, address: int) -> Any:
    return wide(memory[address]) << 8 | wide(memory[address + 1])


@inner
def _signed(value: int) -> Any:
    return wide(np.int16(value))


@inner
def _variable(memory: Any, number: int) -> Any:
    return TOP - number if number < 16 else GLOBAL - ((_word(memory, 12) + 2 * (number - 16)) & 0xFFFF)


@inner
def _row(machine: Any, pc: int) -> Any:
    """The row of the instruction at an address. Row 0 stops the machine."""
    rows, code = ints_at(machine[ROWS]), ints_at(machine[CODE])
    if not 0 <= pc < machine[SIZE]:
        return 0
    if rows[pc] == 0:
        machine[ROWS_USED] += ROW
        rows[pc] = machine[ROWS_USED]
        code[machine[ROWS_USED] + PC] = pc
    return wide(rows[pc])


@inner
def _decode_operands(memory: Any, row: Any) -> Any:
    """Fill in a row's operands. Returns the opcode's number, from 256 if it is extended, and the address after."""
    pc = wide(row[PC]) + 1
    number = wide(memory[pc - 1])
    if number < 0x80:
        number, kinds = number & 0x1F, (0x8000 if number & 0x40 else 0x4000) | (0x2FFF if number & 0x20 else 0x1FFF)
    elif number == 0xBE:
        number, kinds, pc = 256 + memory[pc], wide(memory[pc + 1]) << 8 | 0xFF, pc + 2
    elif number < 0xC0:
        number, kinds = number & 0x8F if number < 0xB0 else number, (number >> 4 & 3) << 14 | 0x3FFF
    elif number == 0xEC or number == 0xFA:
        kinds, pc = _word(memory, pc), pc + 2
    else:
        number, kinds, pc = number & 0x1F if number < 0xE0 else number, wide(memory[pc]) << 8 | 0xFF, pc + 1
    row[A], row[B], row[MORE], row[COUNT] = 0, 0, 0, 0
    for count in range(8):
        kind = kinds >> (14 - 2 * count) & 3
        if kind == 3:
            break
        byte = wide(memory[pc])
        value = _word(memory, pc) if kind == 0 else byte if kind == 1 else _variable(memory, byte)
        row[A + count if count < 2 else MORE + count - 2] = value
        pc, row[COUNT] = pc + (2 if kind == 0 else 1), count + 1
    return number, pc


@inner
def _translate(memory: Any, row: Any, number: int) -> Any:
    """The operation for an opcode. Many opcodes become a move or a sum, with other operands."""
    op = OPCODES[number] if number < 256 else FROTZ
    named = _variable(memory, wide(row[A])) if 0 < row[A] < 256 else 0
    if number in (4, 5, 13, 0x85, 0x86, 0x8E, 0xE9) and not named:
        return FROTZ
    if number in (4, 5):
        row[A] = row[STORE] = named
    elif number in (0x85, 0x86):
        op, row[A], row[B], row[STORE] = ADD, named, 1 if number == 0x85 else 0xFFFF, named
    elif number in (13, 0xE9):
        op, row[A], row[B], row[STORE] = MOVE, row[B] if number == 13 else TOP, 0, named
    elif number == 0x8E:
        op, row[A] = MOVE | STORES, named
    elif number == 0xE8:
        op, row[STORE] = MOVE, TOP
    elif number in (0xB0, 0xB1, 0xB8):
        row[A] = TOP if number == 0xB8 else 0xB1 - number
    elif number == 1 and row[COUNT] == 2:
        op = EQUAL | BRANCHES
    elif number == 0x8F and memory[0] >= 5:
        op = CALL
    elif 261 <= number <= 264 or 272 <= number <= 284:  # These are for the windows and pictures of version 6.
        op = STOP
    elif number in (0xB5, 0xB6, 256, 257, 265, 266):  # Saving and restoring fail, and there is no undo.
        op, row[A] = MOVE | (BRANCHES if number < 256 and memory[0] <= 3 else STORES), 0xFFFF if number > 257 else 0
    return op


@inner
def _decode(machine: Any, at: int) -> Any:
    memory, row = bytes_at(longs_at(machine[ZMP])[0]), ints_at(machine[CODE] + 4 * at)
    number, pc = _decode_operands(memory, row)
    row[END], row[STORE], row[TARGET] = pc, 0, -1
    op = _translate(memory, row, number)
    if op & STORES:
        row[STORE], pc = _variable(memory, wide(memory[pc])), pc + 1
    if op & BRANCHES:
        first = wide(memory[pc])
        offset = first & 0x3F if first & 0x40 else _signed(_word(memory, pc) << 2) >> 2
        pc += 1 if first & 0x40 else 2
        row[SENSE] = first >> 7
        row[TARGET] = -2 - offset if 0 <= offset <= 1 else _row(machine, pc + offset - 2)
    if number == 0x8C and row[A] >= 0:
        op, pc = MOVE, pc + _signed(row[A]) - 2
    row[NEXT] = _row(machine, pc)
    if row[PC] >= machine[DYNAMIC]:  # Code in memory that a game can write is decoded each time.
        row[OP] = op & 0xFF
    return op & 0xFF


@inner
def _entry(memory: Any, thing: int) -> Any:
    """The address of an object's entry."""
    return (_word(memory, 10) + (53 + 9 * thing if memory[0] <= 3 else 112 + 14 * thing)) & 0xFFFF


@inner
def _relative(memory: Any, thing: int, which: int) -> Any:
    """An object's parent (0), sibling (1) or child (2)."""
    entry = _entry(memory, thing)
    return wide(memory[entry + 4 + which]) if memory[0] <= 3 else _word(memory, entry + 6 + 2 * which)


@inner
def _length(memory: Any, address: int) -> Any:
    """The length of the property whose data start at an address."""
    size = wide(memory[(address - 1) & 0xFFFF])
    if memory[0] <= 3:
        return (size >> 5) + 1
    return (size >> 6) + 1 if size < 0x80 else (size - 1 & 0x3F) + 1


@inner
def _find_property(memory: Any, thing: int, number: int) -> Any:
    """The address of a property's data, or 0."""
    small = memory[0] <= 3
    address = _word(memory, _entry(memory, thing) + (7 if small else 12))
    address += 1 + 2 * wide(memory[address])
    for _ in range(256):
        first = wide(memory[address & 0xFFFF])
        address += 1 if small or first < 0x80 else 2
        found = first & (0x1F if small else 0x3F)
        if found <= number:
            return address & 0xFFFF if found == number else 0
        address += _length(memory, address)
    return 0


@inner
def _property(memory: Any, thing: int, number: int) -> Any:
    address = _find_property(memory, thing, number)
    if address == 0:
        return _word(memory, (_word(memory, 10) + 2 * (number - 1)) & 0xFFFF)
    size = memory[address - 1]
    if memory[0] > 3 and size >= 0x80:
        return -1
    return wide(memory[address]) if size < (0x20 if memory[0] <= 3 else 0x40) else _word(memory, address)


@inner
def _is_listed(memory: Any, thing: int) -> bool:
    """Whether an object is among its parent's children. Frotz would search for ever for one that is not."""
    parent = _relative(memory, thing, 0)
    if parent == 0:
        return True
    other = _relative(memory, parent, 2)
    for _ in range(4096):
        if other == thing:
            return True
        other = _relative(memory, other, 1)
    return False


@inner
def _fetch(memory: Any, stack: Any, operand: int, sp: int, fp: int) -> Any:
    """An operand's value, and the stack pointer after it."""
    if operand >= 0:
        return wide(operand), sp
    if operand == TOP:
        return wide(stack[sp]), sp + 1
    return wide(stack[fp + 1 + operand]) if operand > GLOBAL else _word(memory, GLOBAL - operand), sp


@inner
def _run(machine: Any, budget: int, last: int) -> int:
    """Answer the game with Frotz's next action. Run until it wants another, or has printed at the address ``last``."""
    origin, bottom = longs_at(machine[ZMP])[0], machine[STACK]
    memory, stack, code, frames = bytes_at(origin), words_at(bottom), ints_at(machine[CODE]), ints_at(machine[FRAMES])
    their_pc, their_sp, their_fp = longs_at(machine[PCP]), longs_at(machine[SP]), longs_at(machine[FP])
    sp, fp, at = (their_sp[0] - bottom) >> 1, (their_fp[0] - bottom) >> 1, _row(machine, their_pc[0] - origin - 1)
    version, dynamic = memory[0], machine[DYNAMIC]
    shift, most = (1, 255) if version <= 3 else (2 if version <= 7 else 3, 2000)
    routines = 8 * _word(memory, 40) if version == 7 else 0
    left, answered = budget, not machine[PROMPTED]
    while True:
        left -= 1
        if left < 0:
            return HUNG
        if not 32 <= sp <= STACK_WORDS:
            return HALTED
        op = wide(code[at + OP])
        if op == UNKNOWN:
            op = _decode(machine, at)
        before = sp
        a, sp = _fetch(memory, stack, code[at + A], sp, fp)
        b, sp = _fetch(memory, stack, code[at + B], sp, fp)
        value, test = wide(-1), False  # An operation that leaves the value below zero goes to Frotz.
        store, following = wide(code[at + STORE]), wide(code[at + NEXT])
        if op == EQUAL:
            value, test = 0, a == b
        elif op == MOVE:
            value = a
        elif op == LESS:
            value, test = 0, _signed(a) < _signed(b)
        elif op == GREATER:
            value, test = 0, _signed(a) > _signed(b)
        elif op == ADD:
            value = (a + b) & 0xFFFF
        elif op == SUB:
            value = (a - b) & 0xFFFF
        elif op == LOAD_WORD:
            value = _word(memory, (a + 2 * b) & 0xFFFF)
        elif op == LOAD_BYTE:
            value = wide(memory[(a + b) & 0xFFFF])
        elif op == AMONG:
            value, test = 0, code[at + COUNT] > 1 and a == b
            for index in range(code[at + COUNT] - 2):
                b, sp = _fetch(memory, stack, code[at + MORE + index], sp, fp)
                test |= a == b
        elif op == STEP_UP:
            value = (a + 1) & 0xFFFF
            test = _signed(value) > _signed(b)
        elif op == STEP_DOWN:
            value = (a - 1) & 0xFFFF
            test = _signed(value) < _signed(b)
        elif op == TEST:
            value, test = 0, a & b == b
        elif op == OR:
            value = a | b
        elif op == AND:
            value = a & b
        elif op == MUL:
            value = (a * b) & 0xFFFF
        elif DIV <= op <= MOD:
            if b == 0:
                return HALTED
            quotient = wide(_signed(a) / _signed(b))
            value = (quotient if op == DIV else a - quotient * b) & 0xFFFF
        elif STORE_WORD <= op <= STORE_BYTE:
            c, sp = _fetch(memory, stack, code[at + MORE], sp, fp)
            address = (a + (2 * b if op == STORE_WORD else b)) & 0xFFFF
            if 64 <= address < dynamic - 1:
                value = 0
                if op == STORE_WORD:
                    memory[address], address = c >> 8, address + 1
                memory[address] = c
        elif op == CALL:
            given, pc, value = wide(code[at + COUNT]) - 1, (a << shift) + routines, 0
            # The arguments wait below the new frame, since fetching them may pop the stack.
            spare = before - 20
            stack[spare] = b
            for index in range(1, given):
                stack[spare - index], sp = _fetch(memory, stack, code[at + MORE + index - 1], sp, fp)
            if a:
                count, back = wide(memory[pc]), wide(code[at + END])
                if count > 15 or pc >= machine[SIZE]:
                    return HALTED
                stack[sp - 1], stack[sp - 2], stack[sp - 3] = back >> 9, back & 0x1FF, fp - 1
                stack[sp - 4] = given | count << 8 | (0 if store else 0x1000)
                fp = sp - 4
                for index in range(count):
                    default = _word(memory, pc + 1 + 2 * index) if version <= 4 else 0
                    stack[fp - 1 - index] = stack[spare - index] if index < given else default
                sp, at = fp - count, _row(machine, pc + 1 + (2 * count if version <= 4 else 0))
                frames[0] += 1
                continue
        elif op == RETURN:
            value = a
        elif op == ARGUMENTS:
            value, test = 0, a <= (0 if fp == STACK_WORDS else stack[fp] & 0xFF)
        elif op == LENGTH:
            value = _length(memory, a)
        elif op == UNLINK:
            if a > most:
                return HALTED
            if a and not _is_listed(memory, a):
                return HUNG
        elif op == WINDOW:
            if 255 < a < (0xFFFE if memory[code[at + PC]] == 0xEF else 0x10000):  # A line that no screen has.
                return HALTED
        elif op >= INSIDE:
            if not 0 < a <= most:
                pass
            elif op == HAS:
                if b < (32 if version <= 3 else 48):
                    value, test = 0, memory[_entry(memory, a) + (b >> 3)] & (0x80 >> (b & 7)) != 0
            elif op == ADDRESS:
                value = _find_property(memory, a, b)
            elif op == PROPERTY:
                value = _property(memory, a, b)
            else:
                value = _relative(memory, a, 0 if op == INSIDE else op - PARENT)
                test = value == b if op == INSIDE else value != 0
        elif op == STOP:
            return HALTED
        elif op == EXIT:
            return QUIT

        if value < 0:
            pc = wide(code[at + PC])
            their_pc[0], their_sp[0], their_fp[0] = origin + pc + 1, bottom + 2 * before, bottom + 2 * fp
            if op == READ and answered:
                machine[SPENT] = budget - left
                if memory[pc] == 0xE4:
                    machine[LINE_LENGTH] = memory[a]
                return WAITING
            if op == READ and memory[pc] == 0xE4 and version >= 5 and memory[a + 1] + machine[TYPED] >= FROTZ_LINE:
                return HALTED
            invoke(machine[RUN_OPCODE], memory[pc], 0, 0)
            if op == READ:
                answered = True
                _type(machine, NO_FILE)
            elif pc == last:
                invoke(machine[FLUSH], 0, 0, 0)
                return WAITING
            sp, fp, left = (their_sp[0] - bottom) >> 1, (their_fp[0] - bottom) >> 1, left - 10
            if ints_at(machine[HALTED_FLAG])[0] or not sp <= fp <= STACK_WORDS:
                return HALTED
            at = _row(machine, their_pc[0] - origin)
            continue

        returning = op == RETURN
        while True:
            if returning:
                if not sp <= fp <= STACK_WORDS - 4:
                    return HALTED
                pc = wide(stack[fp + 3]) << 9 | wide(stack[fp + 2])
                store = 0 if stack[fp] >> 12 or pc >= machine[SIZE] else _variable(memory, wide(memory[pc]))
                following, sp, fp = _row(machine, pc + (store != 0)), fp + 4, wide(stack[fp + 1]) + 1
                frames[0] -= 1
                if not sp <= fp <= STACK_WORDS:
                    return HALTED
            if store == TOP:
                sp -= 1
                stack[sp] = value
            elif store <= GLOBAL:
                memory[GLOBAL - store], memory[GLOBAL - store + 1] = value >> 8, value
            elif store:
                stack[fp + 1 + store] = value
            target = wide(code[at + TARGET])
            if returning or target == -1 or test != (code[at + SENSE] != 0):
                at = following
            elif target >= 0:
                at = target
            else:
                returning, value = True, -2 - target
                continue
            break


@inner
def _type(machine: Any, line: Any) -> None:
    typed = bytes_at(machine[NEXT_ACTION])
    for index in range(len(line)):
        typed[index] = line[index]
    typed[len(line)], machine[TYPED] = 0, len(line)


@inner
def _integer(machine: Any, function: int) -> Any:
    return wide(np.int32(invoke(machine[function], 0, 0, 0)))


@kernel
def save(address: int) -> Any:
    """The machine's state, as it waits at a prompt."""
    machine = longs_at(address)
    origin, bottom, words = longs_at(machine[ZMP])[0], machine[STACK], (machine[DYNAMIC] + 7) >> 3
    memory, original, stack = longs_at(origin), longs_at(machine[ORIGINAL]), longs_at(bottom)
    state = np.empty(HEADER_WORDS + STACK_WORDS // 4 + words + (words >> 6) + 1, np.int64)
    state[0], state[1] = longs_at(machine[PCP])[0] - origin, longs_at(machine[SP])[0] - bottom
    state[2], state[3] = longs_at(machine[FP])[0] - bottom, ints_at(machine[FRAMES])[0]
    state[4], state[5] = _integer(machine, GET_RNG), _integer(machine, GET_INTERVAL)
    state[6], state[7] = _integer(machine, GET_COUNTER), machine[SEED]
    state[8] = _signed(_integer(machine, GET_SCORE)) << 8 | (bytes_at(origin)[state[0] - 1] == 0xF6)
    end = HEADER_WORDS
    for index in range(state[1] >> 3, STACK_WORDS // 4):
        state[end], end = stack[index], end + 1
    state[HEADER_WORDS] &= -1 << 8 * (state[1] & 7)
    for block in range(0, words, 64):
        bitmap, changed, end = end, 0, end + 1
        for index in range(block, min(block + 64, words)):
            if memory[index] != original[index]:
                state[end], changed, end = memory[index], changed | 1 << (index - block), end + 1
        state[bitmap] = changed
    return state[:end]


@inner
def _load(machine: Any, state: Any) -> None:
    origin, bottom, words = longs_at(machine[ZMP])[0], machine[STACK], (machine[DYNAMIC] + 7) >> 3
    memory, original, stack = longs_at(origin), longs_at(machine[ORIGINAL]), longs_at(bottom)
    longs_at(machine[PCP])[0], longs_at(machine[SP])[0] = origin + state[0], bottom + state[1]
    longs_at(machine[FP])[0], ints_at(machine[FRAMES])[0] = bottom + state[2], state[3]
    invoke(machine[SET_RNG], state[4], state[5], state[6])
    machine[SEED] = state[7]
    invoke(machine[SET_SEED], state[7], 0, 0)
    end = HEADER_WORDS
    for index in range(state[1] >> 3, STACK_WORDS // 4):
        stack[index], end = state[end], end + 1
    for index in range(words):
        memory[index] = original[index]
    for block in range(0, words, 64):
        changed, index, end = np.uint64(state[end]), block, end + 1
        while changed:
            if changed & np.uint64(1):
                memory[index], end = state[end], end + 1
            changed, index = changed >> np.uint64(1), index + 1


@inner
def _recover(machine: Any) -> None:
    """Put right what a command that broke off may have left wrong outside the state."""
    invoke(machine[FLUSH], 0, 0, 0)
    for _ in range(32):
        invoke(machine[CLOSE_STREAM], 0, 0, 0)
    words_at(machine[ZARGS])[0] = 0
    invoke(machine[SET_WINDOW], 0, 0, 0)
    ints_at(machine[HALTED_FLAG])[0], bytes_at(machine[SCREEN])[0] = 0, 1
    memory, original = longs_at(longs_at(machine[ZMP])[0]), longs_at(machine[ORIGINAL])
    for index in range((machine[DYNAMIC] + 7) >> 3, 0x10008 >> 3):
        memory[index] = original[index]


@inner
def _play(machine: Any, state: Any, line: Any, budget: int, last: int) -> Any:
    """Carry out a command. Returns the status, flags, score, and the reply's address."""
    _load(machine, state)
    before = state[8] >> 8
    for counter in range(MOVES, RAM_CHANGES + 1):
        ints_at(machine[counter])[0] = 0
    invoke(machine[MARK_RAM], 0, 0, 0)
    _type(machine, line)
    status = _run(machine, budget, last)
    if status != WAITING:
        _recover(machine)
    invoke(machine[COMPARE_RAM], 0, 0, 0)
    reply = invoke(machine[CLEAN], invoke(machine[GET_SCREEN], 0, 0, 0), 0, 0)
    invoke(machine[NARRATE], reply, 0, 0)
    invoke(machine[CLEAR_SCREEN], 0, 0, 0)
    if status >= HALTED:
        return status, 0, before, reply
    score = _signed(_integer(machine, GET_SCORE))
    flags = WON if _integer(machine, VICTORY) > 0 else LOST if status or _integer(machine, GAME_OVER) > 0 else 0
    return status, flags | (flags != 0 or score != before or _integer(machine, CHANGED) > 0), score, reply


@kernel
def step(address: int, state: Any, line: Any, budget: int) -> Any:
    """Returns the status, flags, score, the reply's address, and the state after the command."""
    machine = longs_at(address)
    status, flags, score, reply = _play(machine, state, line, budget, wide(-1))
    if status != WAITING:
        _load(machine, state)
    return status, flags, score, reply, save(address)


@inner
def _mix(digest: int, value: int) -> Any:
    digest = (digest ^ value) * 0x2545F4914F6CDD1D
    return digest ^ digest >> 29


@inner
def _carried(machine: Any) -> Any:
    memory, count = bytes_at(longs_at(machine[ZMP])[0]), 0
    thing = _relative(memory, machine[PLAYER], 2) if machine[PLAYER] else 0
    while thing and count < 256:
        thing, count = _relative(memory, thing, 1), count + 1
    return count


@kernel
def probe(address: int, state: Any, lines: Any, budget: int, limit: int) -> Any:
    """Try each line, until ``limit`` are valid. Returns the rows that ``Emulator.probe`` describes."""
    machine, ends = longs_at(address), np.flatnonzero(lines == 10) + 1
    found, changes = np.zeros((len(ends), 4), np.int64), np.zeros(128, np.uint16)
    _load(machine, state)
    moves = _integer(machine, GET_MOVES)
    for index in range(len(ends)):
        line = lines[ends[index - 1] if index else 0 : ends[index]]
        _, flags, score, text = _play(machine, state, line, budget, machine[PROMPT])
        flags |= TIMED if _integer(machine, GET_MOVES) != moves else 0
        reply, length, matched, digest = bytes_at(text), 0, 0, 0
        while reply[length]:
            matched = matched + 1 if reply[length] == TAKEN[matched] else 0
            if matched == len(TAKEN):
                flags, matched = flags | TOOK, 0
            digest, length = digest * 1_000_003 + reply[length], length + 1
        found[index, 0], found[index, 2], found[index, 3] = flags, digest, _carried(machine)
        if flags & VALID:
            changes[:] = 0
            invoke(machine[GET_CHANGES], changes.ctypes.data, changes.ctypes.data + 128, 0)
            digest = score << 4 | flags & (WON | LOST)
            for change in changes.view(np.int64):
                digest = _mix(digest, wide(change))
            found[index, 1], limit = digest, limit - 1
            if limit == 0:
                return found[: index + 1]
    return found


@kernel
def survey(address: int, state: Any, count: int, special: Any) -> Any:
    """Each object's parent, and a hash of the prompt, the objects' places and attributes, and the special bytes."""
    machine = longs_at(address)
    _load(machine, state)
    memory, parents, digest = bytes_at(longs_at(machine[ZMP])[0]), np.zeros(count + 1, np.int64), state[0]
    for thing in range(1, count + 1):
        entry = _entry(memory, thing)
        parents[thing] = _relative(memory, thing, 0)
        digest = _mix(digest, _word(memory, entry) << 32 | _word(memory, entry + 2) << 16 | parents[thing])
        digest = _mix(digest, _word(memory, entry + 4) if memory[0] > 3 else 0)
    for place in special:
        digest = _mix(digest, wide(memory[place]))
    return parents, digest
