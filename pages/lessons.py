from semincl_core.ui import lessons

lessons.show()
