version: 1
title: Mint tea
theme: theme.yaml
ingredients: {mint: tin, sage: shelf}
steps: [grind the mint]
