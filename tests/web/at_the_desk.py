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


def form(page, title):
    """The desk's open form, once it has this title."""
    page.bring_to_front()
    expect(page.locator("#form[open] h2")).to_have_text(title)
    return page.locator("#form")


def fill_in(page, title, values):
    """Give the controls their values, by label. True ticks a box. A folded control is unfolded."""
    dialog = form(page, title)
    for label, value in values.items():
        control = dialog.locator(f'[data-label="{label}"]').locator("input, select, textarea").first
        if not control.is_visible():
            control.locator("xpath=ancestor::details/summary").click()
        if value is True:
            control.check()
        elif control.evaluate("control => control.tagName") == "SELECT":
            control.select_option(str(value))
        else:
            control.fill(str(value))
    return dialog


def submit(page, title, values=None):
    dialog = fill_in(page, title, values or {})
    dialog.locator("footer .primary").click()
    expect(dialog).to_be_hidden()


def add_character(page, name, values):
    """`values` is by label, such as {"Player": "Ann", "Role": "minion", "Hit points": 7}."""
    tap(page, "Add a character")
    submit(page, "Add a character", {"Name": name} | values)
    expect(page.locator(".tile", has_text=name).first).to_be_visible()


def more(page, title, values=None):
    """Send one of the forms under More, such as "Save an attack", for whoever's tile is chosen."""
    tap(page, "More")
    form(page, "What happens?").get_by_role("button", name=title, exact=True).click()
    submit(page, title, values)


def start_a_fight(page, **totals):
    """With everyone in it. Any dice for initiative are then asked for, over the form."""
    tap(page, "Start a fight")
    for name, total in totals.items():
        form(page, "Start a fight").get_by_label(f"{name}'s total").fill(str(total))
    tap(page, "Start")
