"""The map, the page of some code, and the path filter, in a real browser."""

from playwright.sync_api import expect

from tests.support import git, repository, write

SIGNER = """\
const settings = require("../../package.json");

class Signer {
  sign(text) {
    if (text) {
      return digest(text);
    }
  }
}

function digest(text) { return text + settings.name; }

module.exports = { Signer, digest };
"""
IMPORT = 'const { Signer, digest } = require("../src/utils/jwt");\n'
PROJECT = {
    "package.json": '{\n  "name": "shop",\n  "dependencies": {"digest": "1"}\n}\n',
    "src/utils/jwt.js": SIGNER,
    "src/namesake.js": "function digest() {}\nfunction other() { digest(); }\n",
    "web/login.js": IMPORT + "function login() { new Signer().sign(digest('a')); }\n",
    "web/guess.js": "function guess(anything) { anything.sign('a'); }\n",
    **{f"test/{n:02}.test.js": f"{IMPORT}function t{n}() {{ digest('a'); }}\n" for n in range(13)},
}


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def names(page, relation):
    return region(page, relation).locator(".node .name")


def test_the_map_follows_exact_references_cuts_nothing_silently_and_keeps_its_trail(
    page, url, root, memory
):
    write(root, PROJECT)
    memory.scan()
    memory.learn("The digest is salted.", id="salt", about="src/utils/jwt.js:digest", tags=["a"])
    memory.import_facts({"content": f"Note {n}.", "tags": ["a"]} for n in range(20))
    memory.import_facts({"content": f"Link {n}.", "links": ["salt"]} for n in range(60))
    trail = page.locator(".trail a")

    def follow(relation, name):
        names(page, relation).get_by_text(name, exact=True).click()
        expect(trail.last).to_have_text(name)

    page.goto(f"{url}#/map?id=salt")
    expect(region(page, "Shares a tag with")).to_contain_text("Show all 20")
    expect(region(page, "Linked from")).to_contain_text("Show all 60")
    follow("About", "digest")
    callers = ["Signer.sign", "login", *(f"t{n}" for n in range(13))]
    expect(names(page, "Called by")).to_have_text(callers[:12])
    region(page, "Called by").get_by_role("link", name="Show all 15").click()
    expect(names(page, "Called by")).to_have_text(callers)

    follow("Called by", "Signer.sign")
    expect(names(page, "Called by")).to_have_text(["login"])
    expect(region(page, "May be called by").locator(".uncertain .name")).to_have_text(["guess"])
    follow("Calls", "digest")
    follow("Defined in", "jwt.js")
    expect(names(page, "Imports")).to_have_text(["package.json"])
    steps = ["Map", "salt", "digest", "Signer.sign", "digest", "jwt.js"]
    expect(trail).to_have_text(steps)
    page.go_back()
    expect(trail).to_have_text(steps[:-1])
    page.reload()
    expect(trail).to_have_text(steps[:-1])
    trail.nth(2).click()
    expect(trail).to_have_text(steps[:3])


def test_code_is_found_by_any_part_of_its_path_and_opens_whole_with_all_that_is_known(
    page, url, root, memory
):
    repository(root, PROJECT)
    write(root, {"src/utils/jwt.js": SIGNER.replace("if (text)", "if (text.length)")})
    write(root, {"package.json": PROJECT["package.json"].replace("shop", "store")})
    git(root, "commit", "-qam", "Sign only what is not empty")
    memory.scan()
    memory.learn("Signing is slow.", id="slow", about="src/utils/jwt.js:Signer.sign")
    heading, lines = page.get_by_role("heading", level=1), region(page, "Code").locator(".line")

    page.goto(f"{url}#/search?q=digest&kind=code")
    page.get_by_label("Path or glob").fill("../elsewhere")
    expect(page.locator(".empty")).to_contain_text("is no path in the project")
    page.get_by_label("Path or glob").fill("utils/jwt")
    expect(page.locator(".hit .title").first).to_have_text("digest")
    expect(page.locator(".place").filter(has_not_text="src/utils/jwt.js")).to_have_count(0)
    passage = (
        page.locator(".hit", has_text="module.exports").locator(".title").get_attribute("href")
    )

    page.locator(".hit .title").first.click()
    callers = region(page, "Callers").locator("li")
    expect(callers).to_have_count(8)
    region(page, "Callers").get_by_role("button", name="Show all 15").click()
    expect(callers.nth(8).get_by_role("link")).to_be_focused()
    expect(region(page, "Tests")).to_contain_text("test/00.test.js:2")
    page.reload()
    expect(callers).to_have_count(15)

    callers.first.get_by_role("link").click()
    expect(page.locator(".wanted")).to_have_text("return digest(text);")
    expect(callers).to_have_text(["loginweb/login.js:2", "guessuncertainweb/guess.js:1"])
    expect(region(page, "History").locator("li > a")).to_have_text(
        ["Sign only what is not empty", "start"]
    )
    region(page, "History").get_by_role("link").first.click()  # which opens at this file
    expect(region(page, "Changes").locator(".added")).to_contain_text("text.length")
    page.go_back()
    region(page, "Facts").get_by_role("link", name="Signing is slow.").click()
    page.get_by_role("link", name="src/utils/jwt.js:Signer.sign").click()
    page.get_by_role("link", name="Signer", exact=True).click()
    expect(heading).to_have_text("Signer")
    expect(lines).to_have_text((root / "src/utils/jwt.js").read_text().split("\n")[2:9])
    expect(region(page, "Members").get_by_role("link")).to_have_text(["sign"])

    write(root, {"src/utils/jwt.js": SIGNER.replace("{ Signer, digest }", "{ digest, Signer }")})
    memory.scan()
    page.goto(url + passage)
    expect(page.locator("main .notice")).to_contain_text("That passage has changed")
    expect(page.locator(".wanted")).to_have_text("module.exports = { digest, Signer };")
    expect(region(page, "Outline").get_by_role("link")).to_contain_text(["Signer", "digest"])
