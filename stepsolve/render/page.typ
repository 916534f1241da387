#set page(paper: "a4", margin: 22mm, numbering: "1")
#set par(leading: 0.75em, spacing: 1em)
#set math.mat(column-gap: 0.9em, row-gap: 0.3em)
#show heading: set block(above: 1.6em, below: 1em)
#show math.equation.where(block: true): set block(breakable: true, spacing: 1.1em)
#show math.equation.where(block: true): set par(leading: 0.9em)

#let accent = rgb("#2f6fb5")

#let opening(body) = align(center, block(below: 1.4em, text(1.45em, strong(body))))

#let lead(body) = block(sticky: true, body)

#let inner(body) = block(width: 100%, inset: (left: 1.5em), body)

#let answer(whole, body) = block(
  width: 100%, inset: (x: 0.7em, y: 0.8em), breakable: not whole, fill: accent.lighten(93%),
  stroke: (left: 2pt + accent), body,
)

#let boxed(body) = box(stroke: 0.5pt + accent, radius: 1pt, outset: 1.8pt, {
  set text(top-edge: "bounds", bottom-edge: "bounds")
  $body$
})

// What cannot be broken is shrunk to the line.
#let fit(body) = layout(room => {
  let width = measure(body).width
  if width <= room.width { block(width: 100%, body) } else {
    scale(room.width / width * 100%, reflow: true, box(width: width, body))
  }
})

#let picture(drawing, caption) = align(center, block(breakable: false, above: 1.5em, {
  drawing
  block(text(0.9em, caption))
}))
