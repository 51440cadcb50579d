"""How each kind of surface takes the light. All were set by eye on contact sheets."""

from engine.recipes.scene.render.mesh import Material

CERAMIC = Material(gloss=0.88, bump=0.008, scale=1.6, mottle=0.012, glow=0.25)
IRON = Material(gloss=0.42, bump=0.06, scale=0.16, mottle=0.07, glow=0)
STEEL = Material(gloss=0.6, bump=0.008, scale=0.25, mottle=0.025, glow=0, metal=1)
TIN = Material(gloss=0.4, bump=0.01, scale=2.2, mottle=0.035, glow=0, metal=0.55)
PLASTIC = Material(gloss=0.6, bump=0, mottle=0, glow=0)
GLASS = Material(gloss=0.97, bump=0, mottle=0, glass=1)
WOOD = Material(gloss=0.2, bump=0.025, scale=0.3, mottle=0.1, glow=0.1)
STONE = Material(gloss=0.15, bump=0.1, scale=0.22, mottle=0.16, glow=0)
PAPER = Material(gloss=0.12, bump=0.025, scale=2.2, mottle=0.012, glow=0.3)
CLOTH = Material(gloss=0, bump=0.1, scale=0.1, mottle=0.06, glow=0.3)

SKIN = Material(gloss=0.8, bump=0.015, scale=0.9, mottle=0.06, glow=0.4)
PEEL = Material(gloss=0.55, bump=0.09, scale=0.18, mottle=0.03, glow=0.4)
FLESH = Material(gloss=0.66, bump=0.07, scale=0.35, mottle=0.05, glow=0.65)
LEAF = Material(gloss=0.5, bump=0.1, scale=0.6, mottle=0.11, glow=0.4)
RAW_MEAT = Material(gloss=0.8, bump=0.08, scale=0.6, mottle=0.08, glow=0.5)
COOKED_MEAT = Material(gloss=0.72, bump=0.19, scale=0.45, mottle=0.09, glow=0.25)
CRUMB_COATING = Material(gloss=0.25, bump=0.55, scale=0.3, mottle=0.12, glow=0.3)
PASTA = Material(gloss=0.55, bump=0.02, scale=0.7, mottle=0.035, glow=0.65)
WAX = Material(gloss=0.42, bump=0.03, scale=0.7, mottle=0.02, glow=0.7)
DRY = Material(gloss=0.22, bump=0.16, scale=0.35, mottle=0.11, glow=0.25)
POWDER = Material(gloss=0, bump=0.22, scale=0.3, mottle=0.025, glow=0.5)
CRYSTALS = Material(gloss=0.3, bump=0.5, scale=0.11, mottle=0.045, glow=0.65)

DOUGH = Material(gloss=0.22, bump=0.07, scale=0.7, mottle=0.025, glow=0.55)
CRUST = Material(gloss=0.36, bump=0.11, scale=0.6, mottle=0.05, glow=0.3)
CRUMB = Material(gloss=0.08, bump=0.32, scale=0.36, mottle=0.06, glow=0.55, pores=0.6)
CREAM = Material(gloss=0.5, bump=0.035, scale=0.8, mottle=0.012, glow=0.65)
SAUCE = Material(gloss=0.88, bump=0.11, scale=0.6, mottle=0.08, glow=0.55)
LIQUID = Material(gloss=0.96, bump=0.006, scale=1.2, mottle=0.025, glow=0.6)
