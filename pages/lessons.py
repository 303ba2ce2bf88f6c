from semincl_core.live.lessons import LESSONS
from semincl_core.ui import toolbar
from semincl_core.ui.lesson_steps import STEP, choose_step, step_buttons
from semincl_core.ui.page import Page

step = choose_step([lesson.title for lesson in LESSONS])
lesson = LESSONS[step - 1]
page = Page(f"lesson-{step}", lesson.settings, store=f"lesson-{step}", keep=[STEP])
controls, results = page.columns(lesson.question, lesson.idea, wide=True)

with controls:
    page.controls(*lesson.controls)
    page.panel(lesson.lesson_text)

with results:
    page.chart(lesson.chart, main=True, height=520)
    with toolbar.toolbar():
        step_buttons(step, len(LESSONS))
        toolbar.share(page)
        toolbar.animate(page, lesson.chart)
