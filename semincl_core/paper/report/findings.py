headline = findings_html = findings_frame = findings_sheet = None
