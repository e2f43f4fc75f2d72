"""Holds Python's signatures to the options structs, from which the command's flags come."""

import inspect
import re
from pathlib import Path

import gridspread as gs
import pytest
from gridspread import _core

#: For each model: its functions, each with the compiled one that it calls, and then its results.
MODELS = {
    "fire": ({gs.fire: _core.fire}, [gs.FireResult]),
    "cost": ({gs.cost_distance: _core.Cost}, [gs.CostResult]),
    "wildfire": (
        {
            gs.wildfire: _core.wildfire,
            gs.head_fire: _core.head_fire,
            gs.burn_probability: _core.burn_probability,
        },
        [gs.WildfireResult, gs.HeadFireResult, gs.BurnProbabilityResult],
    ),
    "blast": ({gs.blast: _core.Blast}, [gs.BlastResult]),
    "culture": ({gs.culture: _core.Culture}, [gs.CultureResult]),
}
#: These describe an array or a cluster, and never reach a struct.
PYTHONS_OWN = {"nodata", "transform", "client"}
#: The command takes these in a scenario.
IN_A_FILE = {"bombs", "flames", "blocked"}
#: Flags that a result's member of another name stands for.
MEMBERS = {"output": "save", "json": "summary", "detail": "detonations"}
#: Flags that a model shares with others, and that Python leaves out.
COMMANDS_OWN = {"wildfire": {"band"}, "culture": {"map"}}


def flags(gridspread, model):
    """Each flag as a keyword, with its default if the help gives a single word."""
    found = {}
    for entry in re.split(r"\n {2,6}(?=--?\w)", gridspread(model, "--help").split("\nFiles")[0])[
        1:
    ]:
        name = re.findall(r"--([\w-]+)", entry)[0].replace("-", "_")
        name = re.sub(r"^to(?=$|_)", "targets", re.sub(r"^from(?=$|_)", "sources", name))
        found[name] = next(iter(re.findall(r"\[default: (\S+)]", entry)), None)
    del found["help"]
    return found


def keywords(function):
    """The name of the input, and the other parameters."""
    first, *others = inspect.signature(function).parameters.values()
    return first.name, {"at" if it.name == "hours" else it.name: it for it in others}


@pytest.mark.parametrize("model", MODELS)
def test_every_flag_is_a_keyword_or_a_query(gridspread, model):
    functions, results = MODELS[model]
    offered = {name for function in functions for name in keywords(function)[1]}
    offered |= {gs.live.__name__, *inspect.signature(gs.live).parameters}
    for name, member in (pair for result in results for pair in inspect.getmembers(result)):
        offered |= {name, name.removeprefix("save_")}
        if inspect.isfunction(member):
            offered |= set(inspect.signature(member).parameters)
    wanted = {MEMBERS.get(flag, flag) for flag in flags(gridspread, model)}
    assert wanted - offered == COMMANDS_OWN.get(model, set())


@pytest.mark.parametrize("model", MODELS)
def test_every_keyword_is_a_flag_with_the_same_default(gridspread, model):
    defaults = flags(gridspread, model)
    for function in MODELS[model][0]:
        for name, parameter in keywords(function)[1].items():
            if name not in PYTHONS_OWN | IN_A_FILE:
                assert name in defaults
                if parameter.default not in (None, False, ()):
                    assert str(parameter.default) == defaults[name], name


@pytest.mark.parametrize("model", MODELS)
def test_the_struct_knows_every_keyword_and_refuses_any_other(model):
    for function, compiled in MODELS[model][0].items():
        first, others = keywords(function)
        for name in [*others.keys() - PYTHONS_OWN, "colour"]:
            with pytest.raises(gs.UsageError, match=f"^`{name}`: ") as refusal:
                compiled({first: gs._inputs.Text("grid", "1"), name: {"of": "no option's type"}})
            assert ("unknown field" in str(refusal.value)) == (name == "colour"), name


def test_messages_name_only_options_that_exist(gridspread):
    known = {name for job in [*MODELS, "generate", "check"] for name in flags(gridspread, job)}
    known |= {"hours", "option", *inspect.signature(gs.blast_batch).parameters}
    # The core names no option, and has macros whose variables look like them.
    source = "".join(file.read_text() for file in Path("crates").glob("gridspread-*/src/**/*.rs"))
    named = set(re.findall(r"`\$([a-z_]+)`", source))
    assert "cell_size" in named
    assert named - known == set()


def test_a_member_of_a_result_is_not_spelt_as_a_keyword():
    result = gs.cost_distance([[1, 1]], (0, 0))
    with pytest.raises(gs.UsageError, match="^`sites` "):
        result.sites()


def test_each_front_end_spells_an_option_its_own_way(gridspread):
    with pytest.warns(gs.InputWarning, match="give `cell_size=`$"):
        gs.cost_distance([[5, 5]], (0, 0), speed="km/h")
    with pytest.raises(AssertionError, match="give `--from`, `--from-xy` or `--from-lonlat`"):
        gridspread("cost", "-")
