# How blocks break in Minecraft 1.16.5. The numbers are those of minecraft-data 3.119.0 (MIT).

tiers:  # level: what a tool of the tier can harvest. speed: on its own material. uses: until it breaks.
  wooden: {level: 0, speed: 2, uses: 59}
  golden: {level: 0, speed: 12, uses: 32}
  stone: {level: 1, speed: 4, uses: 131}
  iron: {level: 2, speed: 6, uses: 250}
  diamond: {level: 3, speed: 8, uses: 1561}
  netherite: {level: 4, speed: 9, uses: 2031}

sets:  # "{colour}_wool" below stands for one name for each colour
  colour: >-
    white orange magenta light_blue yellow lime pink gray light_gray cyan purple blue brown green red black
  tree: oak spruce birch jungle acacia dark_oak
  fungus: crimson warped
  coral: tube brain bubble fire horn

# faster: the tools that speed the work up, by their tier or by the factor given.
# needs: where it is given, only these tools, from this tier up, harvest the block. Anything else is slow.
families:
  - faster: {pickaxe: tier}
    hardness:
      0.5: stone_button ice packed_ice
      0.7: rail activator_rail detector_rail powered_rail
      1.5: >-
        andesite_stairs polished_andesite_stairs mossy_stone_brick_stairs diorite_stairs polished_diorite_stairs
        granite_stairs polished_granite_stairs stone_stairs
      2: mossy_cobblestone_stairs smooth_quartz_stairs smooth_red_sandstone_stairs smooth_sandstone_stairs
      3: conduit end_stone_brick_stairs
      3.5: stonecutter
      5: bell
  - faster: {pickaxe: tier}
    needs: {pickaxe: diamond}
    hardness:
      30: ancient_debris
      50: respawn_anchor netherite_block obsidian crying_obsidian
  - faster: {pickaxe: tier}
    needs: {pickaxe: iron}
    hardness:
      3: gold_block diamond_ore emerald_ore gold_ore redstone_ore
      5: diamond_block emerald_block
  - faster: {pickaxe: tier}
    needs: {pickaxe: stone}
    hardness:
      3: lapis_block iron_ore lapis_ore
      5: iron_block
  - faster: {pickaxe: tier}
    needs: {pickaxe: wooden}
    hardness:
      0.4: netherrack {fungus}_nylium
      0.5: >-
        polished_blackstone_pressure_plate stone_pressure_plate heavy_weighted_pressure_plate
        light_weighted_pressure_plate {fungus}_pressure_plate brewing_stand
      0.8: >-
        quartz_block chiseled_quartz_block quartz_bricks quartz_pillar sandstone chiseled_sandstone cut_sandstone
        red_sandstone chiseled_red_sandstone cut_red_sandstone quartz_stairs sandstone_stairs red_sandstone_stairs
        sandstone_wall red_sandstone_wall
      1.25: basalt polished_basalt terracotta {colour}_terracotta
      1.4: >-
        {colour}_glazed_terracotta
      1.5: >-
        andesite polished_andesite blackstone gilded_blackstone {coral}_coral_block dead_{coral}_coral_block
        polished_blackstone_bricks cracked_polished_blackstone_bricks prismarine_bricks stone_bricks
        chiseled_stone_bricks cracked_stone_bricks mossy_stone_bricks diorite polished_diorite granite
        polished_granite prismarine dark_prismarine andesite_slab polished_andesite_slab prismarine_brick_slab
        mossy_stone_brick_slab diorite_slab polished_diorite_slab granite_slab polished_granite_slab prismarine_slab
        dark_prismarine_slab prismarine_brick_stairs stone_brick_stairs prismarine_stairs dark_prismarine_stairs
        purpur_stairs stone andesite_wall blackstone_wall polished_blackstone_brick_wall stone_brick_wall
        mossy_stone_brick_wall diorite_wall granite_wall prismarine_wall
      1.8: >-
        {colour}_concrete
      2: >-
        polished_blackstone bricks nether_bricks chiseled_nether_bricks cracked_nether_bricks cauldron cobblestone
        mossy_cobblestone nether_brick_fence grindstone smooth_quartz smooth_red_sandstone smooth_sandstone brick_slab
        nether_brick_slab red_nether_brick_slab stone_brick_slab cobblestone_slab mossy_cobblestone_slab
        petrified_oak_slab purpur_slab quartz_slab smooth_quartz_slab sandstone_slab cut_sandstone_slab
        red_sandstone_slab cut_red_sandstone_slab smooth_red_sandstone_slab smooth_sandstone_slab stone_slab
        smooth_stone_slab {tree}_slab brick_stairs nether_brick_stairs red_nether_brick_stairs cobblestone_stairs
        smooth_stone polished_blackstone_wall brick_wall nether_brick_wall red_nether_brick_wall cobblestone_wall
        mossy_cobblestone_wall
      3: >-
        end_stone_bricks hopper coal_ore nether_gold_ore nether_quartz_ore end_stone_brick_slab end_stone
        end_stone_brick_wall
      3.5: dispenser dropper furnace blast_furnace lantern soul_lantern lodestone smoker
      5: >-
        anvil chipped_anvil damaged_anvil iron_bars coal_block redstone_block chain iron_door spawner enchanting_table
        iron_trapdoor
      22.5: ender_chest
  - faster: {axe: tier}
    hardness:
      0.2: brown_mushroom_block red_mushroom_block daylight_detector mushroom_stem
      0.3: bee_nest
      0.5: >-
        {tree}_button {tree}_pressure_plate
      0.6: beehive composter
      0.8: note_block
      1: >-
        {colour}_wall_banner {colour}_banner {fungus}_wall_sign {tree}_wall_sign {fungus}_sign {tree}_sign
      1.5: bookshelf blackstone_stairs polished_blackstone_brick_stairs
      2: >-
        campfire soul_campfire {fungus}_fence {tree}_fence {fungus}_fence_gate {tree}_fence_gate {fungus}_hyphae
        stripped_{fungus}_hyphae jukebox {tree}_log stripped_{tree}_log {fungus}_planks {tree}_planks blackstone_slab
        polished_blackstone_slab polished_blackstone_brick_slab {fungus}_slab polished_blackstone_stairs
        {fungus}_stairs {tree}_stairs {fungus}_stem stripped_{fungus}_stem {tree}_wood stripped_{tree}_wood
      2.5: >-
        barrel chest trapped_chest lectern loom cartography_table crafting_table fletching_table smithing_table
      3: >-
        {fungus}_door {tree}_door {fungus}_trapdoor {tree}_trapdoor
  - faster: {axe: tier, sword: 1.5}
    hardness:
      0.2: cocoa {tree}_leaves vine
      0.4: cactus
      0.5: coarse_dirt podzol
      1: bamboo jack_o_lantern melon pumpkin carved_pumpkin
  - faster: {shovel: tier}
    hardness:
      0.5: dirt {colour}_concrete_powder sand red_sand soul_sand soul_soil
      0.6: grass_block clay farmland gravel mycelium
      0.65: grass_path
  - faster: {shovel: tier}
    needs: {shovel: wooden}
    hardness:
      0.1: snow
      0.2: snow_block
  - faster: {sword: 15, shears: 15}
    needs: {sword: wooden, shears: wooden}
    hardness:
      4: cobweb
  - faster: {shears: 4.8}
    hardness:
      0.8: >-
        {colour}_wool
  - faster: {}
    hardness:
      0.1: >-
        {colour}_carpet
      0.2: >-
        {colour}_bed
      0.3: >-
        glass {colour}_stained_glass glowstone redstone_lamp sea_lantern glass_pane {colour}_stained_glass_pane
      0.4: chorus_flower ladder chorus_plant
      0.5: >-
        hay_block dried_kelp_block polished_blackstone_button {fungus}_button cake turtle_egg frosted_ice lever
      0.6: honeycomb_block sponge wet_sponge
      1: >-
        bamboo_sapling nether_wart_block creeper_head dragon_head player_head creeper_wall_head dragon_wall_head
        player_wall_head zombie_wall_head zombie_head skeleton_skull wither_skeleton_skull
        skeleton_wall_skull wither_skeleton_wall_skull
      1.5: chiseled_polished_blackstone piston_head piston sticky_piston
      2: shulker_box {colour}_shulker_box
      2.8: blue_ice
      3: beacon dragon_egg
  - faster: {}
    needs: {pickaxe: wooden}
    hardness:
      0.5: magma_block
      1.5: purpur_block purpur_pillar
      2: bone_block red_nether_bricks
      3: observer
  - faster: {}
    needs: {}
    hardness:
      0.5: target
      1: shroomlight warped_wart_block

# Blocks that break at once. One that is named neither here nor above cannot be broken.
instant: >-
  allium potted_allium potted_bamboo beetroots honey_block slime_block azure_bluet potted_azure_bluet
  infested_chiseled_stone_bricks infested_cracked_stone_bricks infested_stone_bricks infested_mossy_stone_bricks
  sweet_berry_bush dead_bush potted_dead_bush rose_bush potted_cactus sugar_cane carrots infested_cobblestone
  comparator {coral}_coral dead_{coral}_coral cornflower potted_cornflower oxeye_daisy potted_oxeye_daisy dandelion
  potted_dandelion {coral}_coral_fan dead_{coral}_coral_fan {coral}_coral_wall_fan dead_{coral}_coral_wall_fan fern
  large_fern potted_fern fire soul_fire {fungus}_fungus potted_{fungus}_fungus grass tall_grass tripwire_hook kelp
  lilac brown_mushroom potted_brown_mushroom red_mushroom potted_red_mushroom blue_orchid potted_blue_orchid lily_pad
  peony sea_pickle kelp_plant twisting_vines_plant weeping_vines_plant poppy potted_poppy flower_pot potatoes repeater
  end_rod {fungus}_roots potted_{fungus}_roots wither_rose potted_wither_rose {tree}_sapling potted_{tree}_sapling
  scaffolding seagrass tall_seagrass nether_sprouts melon_stem attached_melon_stem pumpkin_stem attached_pumpkin_stem
  infested_stone sunflower tnt torch redstone_torch soul_torch wall_torch redstone_wall_torch soul_wall_torch tripwire
  orange_tulip potted_orange_tulip pink_tulip potted_pink_tulip red_tulip potted_red_tulip white_tulip
  potted_white_tulip lily_of_the_valley potted_lily_of_the_valley twisting_vines weeping_vines structure_void
  nether_wart wheat redstone_wire

# Blocks that a player walks through.
passable: >-
  air cave_air void_air allium {colour}_wall_banner {colour}_banner beetroots azure_bluet sweet_berry_bush dead_bush
  rose_bush polished_blackstone_button stone_button {fungus}_button {tree}_button sugar_cane carrots cobweb
  bubble_column {coral}_coral dead_{coral}_coral cornflower oxeye_daisy dandelion {coral}_coral_fan
  dead_{coral}_coral_fan {coral}_coral_wall_fan dead_{coral}_coral_wall_fan fern large_fern fire soul_fire
  {fungus}_fungus end_gateway grass tall_grass tripwire_hook kelp lever lilac brown_mushroom red_mushroom blue_orchid
  peony moving_piston kelp_plant twisting_vines_plant weeping_vines_plant polished_blackstone_pressure_plate
  stone_pressure_plate heavy_weighted_pressure_plate light_weighted_pressure_plate {fungus}_pressure_plate
  {tree}_pressure_plate poppy end_portal nether_portal potatoes rail activator_rail detector_rail powered_rail
  {fungus}_roots wither_rose bamboo_sapling {tree}_sapling seagrass tall_seagrass {fungus}_wall_sign {tree}_wall_sign
  {fungus}_sign {tree}_sign nether_sprouts melon_stem attached_melon_stem pumpkin_stem attached_pumpkin_stem sunflower
  torch redstone_torch soul_torch wall_torch redstone_wall_torch soul_wall_torch tripwire orange_tulip pink_tulip
  red_tulip white_tulip lily_of_the_valley vine twisting_vines weeping_vines structure_void nether_wart wheat
  redstone_wire
