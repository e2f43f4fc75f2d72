"""The jobs that the tests edit."""

import json

COST = [
    *["cost", "cost/landcover.asc", "--reclass", "cost/speeds.csv", "--speed", "km/h"],
    *["--from", "cost/clinics.csv", "--to", "cost/villages.csv"],
    *["--weights", "cost/population.asc"],
]
WILDFIRE = [
    *["wildfire", "wildfire/valley", "--from", "105,30", "--until", "90"],
    *["--wind", "15mph@255", "--moisture", "4,5,6,40,70"],
]


def untimed(summary):
    return {key: it for key, it in json.loads(summary).items() if not key.endswith("_seconds")}
