"""Tables of spectra or CIELAB, as delimited text or Excel workbooks.

cells, delimited and workbook turn a file into rows. outline finds the headings, headings says what they
mean, records turns rows into measurements, and reading joins these up.
"""
