// Typesets the blocks that document.py makes. They arrive as JSON, so no text is ever read as markup.

#let data = json(bytes(sys.inputs.document))
#let mm(number) = number * 1mm

#let picture(item) = image(item.file, width: mm(item.width), alt: item.alt)

// Returns running text, from a string, a block within a line, or a list of those.
#let words(parts) = {
  if type(parts) == str { return parts }
  if type(parts) == array { return parts.map(words).join() }
  if parts.kind == "strong" { strong(words(parts.words)) }
  else if parts.kind == "emphasis" { emph(words(parts.words)) }
  else if parts.kind == "code" { raw(parts.words) }
  else if parts.kind == "picture" { box(picture(parts), baseline: 25%) }
}

// A word that is wider than its line may break after any letter.
#let break-long-words(body) = layout(space => {
  show regex("\\S{12,}"): word => context {
    if measure(word).width > space.width { word.text.clusters().map(box).join() } else { word }
  }
  body
})

// A table with a row height is a form, and has a line round each cell.
#let render-table(item) = {
  let is-form = item.row_height != 0
  let cells(row) = row.map(cell => break-long-words(words(cell)))
  table(
    columns: item.widths.map(width => if width == 0 { auto } else { width * 1fr }),
    rows: if is-form { (auto, mm(item.row_height)) } else { auto },
    align: left + horizon,
    inset: (x: 5pt, y: 4.5pt),
    stroke: if is-form { 0.5pt } else { (x: none, y: 0.4pt + gray) },
    ..if item.head.len() > 0 { (table.header(..item.head.map(cell => strong(words(cell)))),) },
    ..item.rows.map(cells).flatten(),
  )
}

#let paragraph(item) = break-long-words(par(words(item.words)))

#let render(items) = for item in items {
  if item.kind == "heading" { heading(level: item.level, words(item.words)) }
  else if item.kind == "paragraph" { paragraph(item) }
  else if item.kind == "caption" { block(sticky: true, paragraph(item)) }
  else if item.kind == "marked" {
    block(stroke: (left: 2.5pt), outset: (left: 6pt, y: 2pt), spacing: 1em, paragraph(item))
  }
  else if item.kind == "list" {
    let make-list = if item.numbered { enum } else { list }
    make-list(tight: false, ..item.items.map(words).map(break-long-words))
  }
  else if item.kind == "table" {
    let size = if item.widths.len() > 4 { 0.74em } else { 0.92em }
    let body = text(size: size, render-table(item))
    if item.at("whole", default: false) { block(breakable: false, sticky: true, body) } else { body }
  }
  else if item.kind == "picture" { align(center, block(picture(item), breakable: false)) }
  else if item.kind == "break" { pagebreak(weak: true) }
  else if item.kind == "page" {
    // A page is set in the largest type that fits. What no type can fit runs on to another page.
    pagebreak(weak: true)
    context {
      let fits(size) = measure(width: mm(data.width), text(size: size, render(item.blocks))).height <= mm(data.height)
      let sizes = (12pt, 11pt, 10pt, 9pt, 8pt, 7pt).filter(fits)
      text(size: sizes.at(0, default: 9pt), render(item.blocks))
    }
  }
}

#set document(title: data.title)
#set text(font: data.fonts, size: 10pt, lang: "en")
#set par(leading: 0.62em, spacing: 1em)
#set page(
  paper: data.paper,
  margin: (x: mm(data.margin), top: mm(data.margin), bottom: mm(data.margin + 4)),
  footer-descent: 2mm,
  footer: context text(size: 7pt, grid(
    columns: (1fr, auto), column-gutter: 4mm, break-long-words(data.footer), counter(page).display("1 / 1", both: true),
  )),
)
#show heading: set block(above: 1.3em, below: 0.75em)
#show heading.where(level: 1): set text(size: 1.2em)
#show heading.where(level: 3): set text(size: 1.1em, weight: "regular", fill: rgb("#1d6683"))
#show heading.where(level: 3): set block(above: 1.8em)
#render(data.blocks)
