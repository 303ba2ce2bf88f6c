from semincl_core.ui import own_data, toolbar

page = own_data.OwnPage("Your data", "Predict a column from a few labels and many unlabeled rows.")

with page.results:
    with toolbar.toolbar():
        view = own_data.choose_view(page)
        own_data.downloads(page.settings.study)
    own_data.show_reading(page.settings.study)
    if view == own_data.PREDICTIONS:
        own_data.predictions(page)
    else:
        own_data.live_results(page, view)

if view != own_data.PREDICTIONS:
    with page.above_form:
        own_data.live_controls(page, view)
