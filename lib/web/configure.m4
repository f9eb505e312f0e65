dnl The report and the live page.
