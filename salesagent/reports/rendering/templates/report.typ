#let report = json("page.json")

#let ink = rgb("#1b2533")
#let muted = rgb("#5d6979")
#let rule = rgb("#dde2e9")
#let wash = rgb("#f4f6f9")
#let accent = rgb("#1f66b0")
#let tones = (good: rgb("#0d7568"), bad: rgb("#b9440f"), neutral: muted)
#let fallbacks = ("Noto Sans Arabic", "Noto Sans Hebrew", "Noto Sans Thai", "Noto Sans Devanagari", "WenQuanYi Micro Hei")
#let most-kept-together = 14 // rows of a table

#set document(title: report.title)
#set text(font: ("Inter", ..fallbacks), size: 9.5pt, fill: ink, lang: "en")
#set par(leading: 0.68em, spacing: 10pt)
#set block(spacing: 14pt)
#set strong(delta: 200)
#show raw: set text(font: ("DejaVu Sans Mono", ..fallbacks))
#show heading: set text(weight: 600)
#show heading.where(level: 2): set text(size: 10.5pt)
#show heading.where(level: 2): set block(above: 16pt, below: 8pt)
#show heading.where(level: 1): it => block(above: 23pt, below: 10pt, sticky: true, width: 100%, {
  set text(size: 14pt, tracking: -0.15pt)
  block(width: 100%, inset: (bottom: 7pt), stroke: (bottom: 0.6pt + rule), it.body)
})

#let small(body) = text(size: 7.8pt, fill: muted, body)
#let one-line(body) = box(width: 100%, height: 1.2em, clip: true, inset: (top: 0.15em), align(top, body))

// A word wider than its column would run over the next. An empty box lets it break, and adds nothing to copied text.
#let wrappable(words, longest: 22) = {
  if words.len() < longest { return words }
  show regex("[!-\u{52f}]{" + str(longest) + ",}"): it => it.text.clusters().join(box())
  words
}

#set page(
  paper: "a4",
  margin: (x: 18mm, top: 17mm, bottom: 19mm),
  background: place(top, rect(width: 100%, height: 5pt, fill: accent)),
  footer: context small(grid(
    columns: (1fr, auto),
    gutter: 20pt,
    one-line((report.title, report.subtitle).filter(part => part != "").join(" · ")),
    box(inset: (top: 0.15em), [Page #counter(page).display("1 of 1", both: true)]),
  )),
)

#let caption(words) = if words != "" {
  block(below: 7pt, sticky: true, text(size: 9pt, weight: 600, wrappable(words, longest: 40)))
}

#let notice(fill, body) = block(width: 100%, above: 8pt, fill: fill, radius: 3pt, inset: 9pt, text(size: 8.6pt, body))

#let remarks(notes, warnings) = {
  if notes.len() > 0 { block(above: 6pt, small(notes.join(" "))) }
  for warning in warnings { notice(rgb("#fdf5e3"), warning) }
}

#let card(figure, has-full, is-wide) = {
  set par(spacing: 0pt, leading: 0.5em)
  set block(spacing: 0pt)
  let short = text(size: if figure.short.len() > 11 { 14pt } else { 19pt }, weight: 600, tracking: -0.3pt, figure.short)
  let full = small(if figure.full != figure.short { box(figure.full) })
  block(small(strong(wrappable(figure.label))))
  block(above: 8pt, if is-wide [#short #h(3pt) #full] else { short })
  if has-full and not is-wide { block(above: 6pt, height: 6pt, full) }
  v(if figure.changes.len() > 0 { 3pt } else { 0pt })
  for change in figure.changes {
    let size = text(fill: tones.at(change.tone), weight: 600, [#text(size: 6pt, change.arrow)~#change.size])
    block(above: 5.5pt, text(size: 7.3pt, fill: muted, [#size vs #change.against]))
  }
}

#let cards(figures) = {
  let across = if figures.len() in (1, 2, 3, 5, 6, 9) { 3 } else { 4 }
  for row in figures.chunks(across) {
    let has-full = row.any(figure => figure.full != figure.short)
    block(breakable: false, spacing: 7pt, grid(
      columns: (1fr,) * across,
      gutter: 7pt,
      ..row.map(figure => grid.cell(fill: wash, inset: 9pt, card(figure, has-full, across == 3))),
    ))
  }
}

#let points(items) = for point in items {
  let mark = (good: "▲", bad: "▼", neutral: "●").at(point.tone)
  let label = if point.label != "" { (pad(right: 6pt, strong(wrappable(point.label, longest: 17))),) } else { () }
  set text(size: 0.95em)
  block(spacing: 11pt, breakable: point.text.len() > 600, grid(
    columns: (13pt, ..label.map(_ => 88pt), 1fr),
    pad(top: 0.8pt, text(size: 7pt, fill: tones.at(point.tone), mark)),
    ..label,
    wrappable(point.text, longest: 60),
  ))
}

#let rows(part) = {
  let (heads, rows, total, bars) = part.grid
  let first = if bars.len() > 0 { heads.position(head => head.is_numeric) }
  let with-bar(cells, bar) = if first == none { cells } else { (..cells.slice(0, first), bar, ..cells.slice(first)) }
  let cells(row) = row.zip(heads, part.letters).map(((cell, head, letters)) => {
    if not head.is_numeric { return wrappable(cell.text, longest: letters) }
    text(number-width: "tabular", fill: if cell.text.starts-with("-") { tones.bad } else { ink }, cell.text)
  })
  let bar(row) = if first != none { rect(width: bars.at(row) * 100%, height: 6pt, fill: rgb("#b9d3ec")) }
  let columns = with-bar(part.shares.map(share => share * 1fr), 24fr)
  let are-numeric = with-bar(heads.map(head => head.is_numeric), false)
  let gaps = (0pt, ..are-numeric.windows(2).map(((before, this)) => if before and not this { 12pt } else { 4pt }))
  set text(size: 8.3pt * part.scale)
  set par(leading: 0.5em)
  set table.cell(breakable: false)
  table(
    columns: columns,
    align: with-bar(heads.map(head => if head.is_numeric { right } else { left }), left),
    inset: (x, _) => (y: 4.8pt, left: gaps.at(x), right: if x < columns.len() - 1 { 4pt } else { 0pt }),
    stroke: (_, y) => if y <= rows.len() { (bottom: if y == 0 { 0.7pt + ink } else { 0.4pt + rule }) },
    table.header(..with-bar(heads.map(head => {
      table.cell(align: bottom, text(size: 0.92em, weight: 600, fill: muted, wrappable(head.text, longest: 19)))
    }), [])),
    table.hline(stroke: 0.7pt + ink),
    ..rows.enumerate().map(((number, row)) => with-bar(cells(row), bar(number))).flatten(),
    ..if total.len() > 0 { with-bar(cells(total).map(strong), []) },
  )
}

// What fits on a page is kept on one.
#let is-short(part) = if part.kind == "table" {
  part.grid.rows.len() <= most-kept-together and part.grid.rows.flatten().map(cell => cell.text.len()).sum(default: 0) < 2500
} else {
  part.at("text", default: "").len() < 900 and part.at("text", default: "").matches("\n").len() < 25 and part.kind != "points"
}

#let show-all(parts) = for (number, part) in parts.enumerate() {
  if part.kind == "text" {
    let words = wrappable(part.text, longest: 60)
    // What introduces a chart or a table stays on its page.
    let introduces = number == 0 and parts.len() > 1 and is-short(part)
    if part.style == "heading" {
      heading(level: 2, words)
    } else if part.style == "note" {
      block(spacing: 8pt, small(words))
    } else {
      block(spacing: 11pt, sticky: introduces, text(size: if part.style == "lead" { 1.13em } else { 1em }, words))
    }
  } else if part.kind == "points" {
    block(points(part.points))
  } else if part.kind == "cards" {
    block(cards(part.cards))
  } else if part.kind == "table" {
    block(breakable: not is-short(part), width: 100%, above: 16pt, {
      caption(part.caption)
      if part.grid.rows.len() > 0 { block(above: 0pt, below: 0pt, rows(part)) }
      remarks(part.grid.notes, part.grid.warnings)
    })
  } else if part.kind == "plot" {
    block(breakable: false, above: 16pt, {
      caption(part.caption)
      block(below: 0pt, image(bytes(part.picture), format: "svg", width: 100%, alt: part.caption))
      remarks(part.notes, part.warnings)
    })
  } else if part.kind == "sql" {
    block(breakable: not is-short(part), spacing: 11pt, {
      if part.caption != "" { block(below: 5pt, sticky: true, text(size: 0.92em, weight: 600, part.caption)) }
      set par(leading: 0.5em)
      show regex("\\S{60,}"): it => it.text.clusters().join(box())
      block(width: 100%, above: 0pt, fill: wash, radius: 3pt, inset: 6pt, raw(part.text, block: true))
    })
  } else if part.kind == "failure" {
    notice(rgb("#fcede6"), [#text(fill: tones.bad, strong[This part failed.]) #wrappable(part.text, longest: 60)])
  } else {
    let sides = grid(columns: (1fr, 1fr), gutter: 21pt, ..part.sides.map(show-all))
    block(breakable: not part.sides.flatten().all(is-short), above: 16pt, sides)
  }
}

#block(below: 20pt, grid(
  columns: (1fr, auto),
  gutter: 20pt,
  {
    set par(leading: 0.45em)
    let size = if report.title.len() > 45 { 17pt } else { 25pt }
    block(below: 11pt, text(size: size, weight: 600, tracking: -0.02em, wrappable(report.title, longest: 36)))
    if report.subtitle != "" { block(below: 11pt, above: 0pt, text(size: 13pt, fill: accent, report.subtitle)) }
    block(above: 0pt, small(wrappable(report.byline, longest: 60)))
  },
  if report.logo != none { box(width: 110pt, align(right, image(report.logo, height: 38pt, fit: "contain"))) },
))

// In small print, with one caption for the queries of one purpose.
#let queries(parts) = columns(2, gutter: 14pt, for (number, part) in parts.enumerate() {
  if number == 0 or part.caption != parts.at(number - 1).caption {
    block(above: 9pt, below: 4pt, sticky: true, text(size: 6.8pt, weight: 600, wrappable(part.caption, longest: 60)))
  }
  set text(size: 5.6pt, fill: muted, ligatures: false, features: (calt: 0))
  set par(leading: 0.42em)
  show regex("'[^' ]{1,40}'"): box // a date that broke at its hyphen could not be copied
  block(spacing: 5pt, wrappable(part.text, longest: 80))
})

#for section in report.sections {
  set text(size: 8.6pt) if section.appendix
  if section.title != "" { heading(wrappable(section.title, longest: 50)) }
  if section.are_queries { queries(section.blocks) } else { show-all(section.blocks) }
}
#if report.lacking != "" { block(small(report.lacking)) }
