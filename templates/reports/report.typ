// Every value arrives as data, so nothing that a user typed is ever read as markup.
#let report = json(bytes(sys.inputs.content))
#let logo = bytes(json(bytes(sys.inputs.logo)))
#let signed = report.at("authorisation", default: none)
#let identity = if signed == none { "Draft, not issued" } else { signed.code + ", revision " + str(signed.revision) }
#let (ink, muted, rule) = (luma(25), luma(95), 0.4pt + luma(195))

#set document(title: "Test report " + identity, author: report.lab.name)
#set text(font: ("Inter", "Noto Sans", "Noto Sans SC"), size: 8.8pt, fill: ink, hyphenate: false)
#set par(leading: 0.6em)
// A long run without spaces would leave its cell, and perhaps the page.
#show regex("[!-~\p{Latin}\p{Cyrillic}\p{Greek}]{24,}"): run => run.text.clusters().map(box).join()
#show heading: set text(weight: 600)
#show heading.where(level: 1): set text(size: 11.5pt)
#show heading.where(level: 1): set block(above: 2em, below: 0.9em)
#show heading.where(level: 2): set text(size: 9.5pt)
#show heading.where(level: 2): set block(above: 1.7em, below: 0.8em)

#let marks = (if signed == none { "DRAFT" }, if report.simulated { "SIMULATED" }).filter(mark => mark != none)
#set page(
  paper: "a4",
  margin: (x: 20mm, top: 20mm, bottom: 24mm),
  background: rotate(-38deg, text(size: 66pt, weight: 700, fill: luma(238), marks.join("\n"))),
  footer: context {
    set text(size: 7.5pt, fill: muted)
    line(length: 100%, stroke: rule)
    [Test report #identity]
    if report.simulated [ · Simulated data]
    h(1fr)
    [Page #counter(page).display("1 of 1", both: true)]
  },
)

#let facts(rows) = grid(
  columns: (38mm, 1fr),
  row-gutter: 0.75em,
  ..rows.filter(row => row.last() != "").map(((label, value)) => (text(fill: muted, label), value)).flatten(),
)
// On one page if it easily can be. A block that may not break would run off the page if it were too tall.
#let together(above: 2em, body) = block(above: above, layout(page => {
  block(breakable: measure(body, width: page.width).height > 0.6 * page.height, body)
}))
#let swatch(sample) = if sample.swatch != "" {
  box(width: 0.95em, height: 0.95em, baseline: 0.14em, radius: 1pt, stroke: rule, fill: rgb(sample.swatch))
  h(0.45em)
}
#let ruled(columns, headings, cells) = table(
  columns: columns,
  stroke: (x, y) => (bottom: rule),
  inset: (left: 0pt, right: 6pt, y: 4.5pt),
  table.header(..headings.map(heading => text(fill: muted, size: 8pt, heading))),
  ..cells,
)

#grid(
  columns: (1fr, auto),
  column-gutter: 8mm,
  [#text(size: 12pt, weight: 600, report.lab.name) \ #text(fill: muted, report.lab.address)],
  if logo.len() > 0 { box(width: 55mm, align(right, image(logo, height: 17mm, fit: "contain", alt: "Logo"))) },
)
#v(7mm)
#text(size: 20pt, weight: 600)[Test report] #h(1fr) #text(size: 11pt, identity)
#line(length: 100%, stroke: 0.8pt + ink)
#if report.simulated {
  block(width: 100%, stroke: 0.8pt + ink, inset: 6pt, strong[Simulated data. This report describes no real material.])
}
#facts(report.request + if signed != none { (("Issued", signed.issued),) })

= Summary
#ruled(
  (1.15fr, 30mm, 1.5fr, 26mm),
  ("Sample †", "Method", "Property", "Result"),
  for sample in report.samples {
    for (number, test) in sample.tests.enumerate() {
      (
        if number == 0 [#swatch(sample)#sample.code #sample.colourway] else [],
        test.method,
        table.cell(colspan: 2, grid(
          columns: (1fr, 24mm),
          row-gutter: 0.7em,
          ..test.summary.map(((label, value)) => (label, strong(value))).flatten(),
        )),
      )
    }
  },
)

#for sample in report.samples {
  for (number, test) in sample.tests.enumerate() {
    let measured = test.rows.any(row => row.at(3) != "")
    let width = if measured { 4 } else { 3 }
    together(above: if number == 0 { 2.6em } else { 2em }, {
      if number == 0 {
        heading(level: 1)[#swatch(sample)#sample.code #sample.colourway †]
        facts(sample.facts)
      }
      heading(level: 2)[#test.title, #test.method #h(1fr) #text(fill: muted, weight: 400, sample.code)]
      ruled(
        (1fr, 26mm, 50mm, 40mm).slice(0, width),
        ("", "Result", "Reached by", "Instrumental grade").slice(0, width),
        test.rows.map(row => (row.at(0), strong(row.at(1)), ..row.slice(2, width))).flatten(),
      )
      set text(size: 8pt)
      text(fill: muted, test.key)
      facts(test.facts)
    })
  }
}

#together(above: 2.6em)[
  = Statements
  #list(..report.statements)
  = Authorisation
  #if signed == none [
    This draft has not been authorised.
  ] else {
    facts((
      ("Authorised by", signed.signatory),
      ("Signed", signed.signed + ". This file carries the laboratory's digital signature."),
      ("Audit trail at issue", text(size: 7.5pt, signed.trail)),
      ("Issued with", "Tenter " + signed.version),
    ))
  }
  #v(5mm)
  #align(center, text(fill: muted)[— End of report —])
]
