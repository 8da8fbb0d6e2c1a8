# Remark 3's conjecture, for sfstat --expect.
- {claim: "Without heredity, C falls faster than 1/sqrt(N)", table: clustering-slopes.tsv, where: {triad: 0}, column: slope, below: -0.5}
- {claim: "With it, C hardly depends on N", table: clustering-slopes.tsv, where: {triad: 0.8}, column: slope, value: 0, within: 0.05}
- {claim: "With it, L still grows as ln N: R²", table: path-slopes.tsv, where: {triad: 0.8}, column: r2, above: 0.99}
