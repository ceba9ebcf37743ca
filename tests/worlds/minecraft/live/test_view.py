"""The 3D view, in Chromium."""

import io
import shutil
import time
from contextlib import closing
from http.client import HTTPConnection

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect, sync_playwright

from cogagent.loop import Loop
from cogagent.memory import AssociativeMemory
from cogagent.policies.primed import Primed
from cogagent.skills import Skill
from cogagent.worlds.minecraft.live.courses import LiveMazeWorld


@pytest.fixture(scope="module")
def world():
    with closing(LiveMazeWorld(sections=2, width=3, kinds=("lava",), view=True)) as made:
        memory = AssociativeMemory()
        memory.observe(["step_to"], ["f1d1S"], "subgoal")
        list(Loop([made], Primed(memory, np.random.default_rng(0)), steps=1, learning=False))
        yield made


def lava_share(png):
    red, green, blue = np.moveaxis(imread(io.BytesIO(png))[..., :3], -1, 0)
    return np.mean((red > 0.6) & (green < 0.75 * red) & (blue < 0.3))


def test_the_page_draws_the_course_beside_the_cues_and_priors(world):
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--enable-unsafe-swiftshader"])
        page = browser.new_page(viewport={"width": 700, "height": 300})
        page.set_default_timeout(120_000)
        expect.set_options(timeout=60_000)
        problems = []
        page.on("pageerror", problems.append)
        page.on("request", lambda sent: sent.url.startswith((world.view.address, "data:")) or problems.append(sent))
        page.goto(world.view.address)
        expect(page.locator("#skill")).to_have_text("step_to")
        expect(page.locator("#cues span")).to_have_count(24)
        expect(page.locator("#priors .chosen")).to_have_text("step_to0.37")

        deadline = time.monotonic() + 180
        while lava_share(page.locator("iframe").screenshot()) < 0.002:
            assert time.monotonic() < deadline
            page.wait_for_timeout(1000)

        world.show(Skill("<b>bold</b>"), ["<img src=x>"], {"<i>": 1.0})
        expect(page.locator("#skill")).to_have_text("<b>bold</b>")
        assert (page.locator("aside b, aside i, aside img").count(), problems) == (0, [])


@pytest.mark.parametrize("path", ["/", "/world/socket.io/?EIO=4&transport=polling"])
def test_other_sites_cannot_read_the_view(world, path):
    def status(**headers):
        with closing(HTTPConnection("127.0.0.1", world.view.port, timeout=60)) as connection:
            connection.request("GET", path, headers=headers)
            return connection.getresponse().status

    assert (status(), status(Origin="http://example.org"), status(Host="example.org:80")) == (200, 403, 403)
