"""The schema of case files, before a real validator."""

import json
from functools import cache

import pytest
from harness import ROOT, refusal, tetwave, write_case

jsonschema = pytest.importorskip("jsonschema")
yaml = pytest.importorskip("yaml")


@cache
def validator():
    schema = json.loads(tetwave("schema").stdout)
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def case_with(text):
    with open(write_case(**yaml.safe_load(text))) as file:
        return json.load(file)


@pytest.mark.parametrize("path", sorted(ROOT.glob("examples/*/*.yaml")), ids=lambda path: path.name)
def test_each_example_passes(path):
    validator().validate(yaml.safe_load(path.read_text()))


@pytest.mark.parametrize(
    "text",
    [
        "{unit: \u00b5m, band: {from: 10GHz, to: 1e11 hz}, time: {end: 1 \u03bcs, local: 'no'}}",
        "{boundaries: {xmin: PEC, xmax: {resistance: 1e-1}}, materials: null, periodic: y}",
        "materials: {box: {epsilon: [[2, -1, 0], [-1, 2, 0], [0, 0, 1]], mu: [1, 2, 3]}}",
        "{band: {from: 1, to: 2}, outputs: [{type: Resonances}, {type: probe, at: [0, 0, 0]}]}",
        "{mesh: {box: {min: [0, 0], max: [1, 1], cells: [1, 1]}}, polarisation: ez}",
    ],
)
def test_what_the_command_accepts_passes(text):
    validator().validate(case_with(text))
    tetwave("check", "case.yaml")


@pytest.mark.parametrize(
    "text",
    [
        "ordre: 3",
        "order: 9",
        "order: 2.5",
        "unit: furlong",
        "precision: half",
        "band: {from: 1}",
        "{unit: mm, band: {from: 1 ns, to: 2 GHz}}",
        "time: {end: -1}",
        "time: {end: '2,5'}",
        "checkpoint: {every: 10}",
        "mesh: {box: {min: [0, 0, 0], max: [1, 1, 1]}}",
        "materials: {box: 2.25}",
        "materials: {box: {epsilon: -2}}",
        "materials: {box: {epsilon: [1, 2]}}",
        "materials: {box: {drude: {frequency: 1}}}",
        "boundaries: {xmin: absorbng}",
        "periodic: [w]",
        "outputs: {type: energy}",
        "outputs: [{type: probe}]",
        "outputs: [{every: 1}]",
        "outputs: [{type: energy, at: [0, 0, 0]}]",
        "sources: [{type: dipole, at: [0, 0, 0], direction: [0, 1]}]",
    ],
)
def test_what_the_command_refuses_fails(text):
    assert not validator().is_valid(case_with(text))
    assert "case.yaml:" in refusal("check", "case.yaml")


def test_editors_get_choices_defaults_and_descriptions():
    precision = validator().schema["properties"]["precision"]
    assert (precision["anyOf"][0]["enum"], precision["default"]) == (["single", "double"], "single")
    assert precision["description"].startswith("the precision of the fields")
