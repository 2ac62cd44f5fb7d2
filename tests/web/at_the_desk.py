"""What people do on the page, in taps."""

from playwright.sync_api import expect


def tap(page, name):
    page.bring_to_front()  # behind another, a page draws once a second, and each click waits for that
    page.get_by_role("button", name=name, exact=True).click()


def tile(page, name):
    page.bring_to_front()
    return page.locator(".tile", has=page.get_by_text(name, exact=True))


def vitality(page, name):
    return page.locator(".sheet", has=page.get_by_role("heading", name=name)).locator(".first b")


def type_line(page, line):
    page.get_by_label("Command").fill(line)
    page.get_by_label("Command").press("Enter")


def rule(page, deed, entry):
    page.bring_to_front()
    page.get_by_label(f"Rule on entry {entry}", exact=True).click()
    tap(page, f"{deed} entry {entry}")
    return page.locator("#ruling")


def confirm(page):
    page.locator("#ruling [name=confirm]").click()
    expect(page.locator("#ruling")).to_be_hidden()


def answer(page, question, choice):
    page.bring_to_front()
    expect(page.locator("#question[open] h2")).to_contain_text(question)
    page.locator("#question").get_by_role("button", name=choice, exact=True).click()


def recorded(page, gm, told):
    expect(page.locator("#reply")).to_contain_text(told)
    expect(page.locator(".dock")).to_have_attribute("aria-busy", "false")
    return gm.play("log -n 1")["entries"][0]["command"]
