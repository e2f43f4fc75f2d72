"""Commands whose pages several tests open."""

from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COST = EXAMPLES / "cost"

VALLEY = ("cost", COST / "landcover.asc", "--reclass", COST / "speeds.csv", "--speed", "km/h")
PEOPLE = ("--weights", COST / "population.asc")
CLINICS = (*VALLEY, "--from", COST / "clinics.csv", "--to", COST / "villages.csv")
COVERAGE = (*CLINICS, *PEOPLE, "--levels", "30,60,120")

LANDSCAPE = ("wildfire", EXAMPLES / "wildfire/valley", "--from", "105,30")
WILDFIRE = (*LANDSCAPE, "--wind", "15mph@250", "--moisture", "6,7,8,60,90", "--until", 60)
# It reaches the edge, and is hot enough to crown.
STORM = (*LANDSCAPE, "--wind", "25mph@250", "--moisture", "3,4,5,30,60", "--until", 600)
GALE = ("wildfire", EXAMPLES / "wildfire/valley", "--from", "70,40", "--wind", "30mph@250")
GALE += ("--moisture", "4,5,6,40,70", "--until", 120, "--crown", "--spotting", "--seed", 1)

GAME = ("blast", EXAMPLES / "blast/game.json", "--rules", "pommerman")
ESCAPE = (*GAME, "--escape", "2,1")
