"""Import every unit and weapon of the public NewRecruit catalogue, and count what is simulated.

    python -m tests.cqb.forces.import_catalogues FOLDER

FOLDER is a checkout of Fawkstrot11/TrenchCrusade. It is not part of the project, so no test runs this.
"""

import json
import re
import sys
from collections import defaultdict
from pathlib import Path

from defusedxml.ElementTree import parse

from tests.cqb.forces.files import fighter, roster, selection, stats
from wargym.envs.cqb.files.forces.force import parse_force
from wargym.envs.cqb.files.forces.keywords import terms_of
from wargym.envs.cqb.files.forces.names import key_of

# Listed among the tags, since there is nothing to do, though they are about neither campaigns nor lists.
RULES_OF_EVERY_MODEL = {"Assault Beast", "Symphony of Slaughter"}


def read(folder):
    roots = [
        parse(path).getroot() for path in sorted(Path(folder).iterdir()) if path.suffix in (".cat", ".gst")
    ]
    for element in (element for root in roots for element in root.iter()):
        element.tag = element.tag.rpartition("}")[2]
    return roots, {element.get("id"): element for root in roots for element in root.iter()}


def exported(profile):
    lines = [{"name": line.get("name"), "$text": line.text or ""} for line in profile.iter("characteristic")]
    return {"name": profile.get("name"), "typeName": profile.get("typeName"), "characteristics": lines}


def profiles_of(entry, by_id):
    links = [link.get("targetId") for link in entry.findall("infoLinks/*[@type='profile']")]
    return entry.findall("profiles/*") + [by_id[link] for link in links if link in by_id]


def values_of(profile):
    return {line.get("name"): (line.text or "").strip() for line in profile.iter("characteristic")}


def number(text):
    return int(found[0]) if (found := re.search(r"-?\d+", text)) else None


def imported(model, faction=""):
    return parse_force(json.dumps(roster(model, faction=faction)).encode(), model["name"], "band")


def unit_faults(force, printed):
    played, unit = force.profiles[0], force.models[0].unit
    got = (played.movement, unit.ranged, unit.melee, played.armour, unit.base)
    wanted = (
        *(number(printed[key]) for key in ("Movement", "Ranged", "Melee")),
        number(printed["Armour"]) or 0,
        tuple(map(int, re.findall(r"\d+", printed["Base"]))),
    )
    return [f"{got} is not {wanted}"] * (got != wanted)


def weapon_faults(profile):
    printed = values_of(profile)
    force = imported(
        fighter("Bearer", 1, stats("Bearer"), kit=[selection(profile.get("name"), 1, exported(profile))])
    )
    if not force.profiles[0].weapon_count:
        return ["it is no weapon"]
    played, text = force.profiles[0].weapons[0], printed["Keywords"].upper().replace("\xa0", " ")
    patterns = {
        "dice": r"([+-]\d) DICE",
        "injury_dice": r"([+-]\d) INJURY DICE",
        "injury_modifier": r"([+-]\d) INJURY MODIFIER",
        "blast": r"BLAST (\d)",
        "automatic": r"AUTOMATIC (\d)",
    }
    wanted = {field: int((re.findall(pattern, text) or [0])[0]) for field, pattern in patterns.items()}
    wanted["range"] = number(printed["Range"]) or 0
    faults = [f"{field} is {played[field]}" for field, value in wanted.items() if played[field] != value]
    return faults + ["it cannot fight"] * ("Melee" in printed["Range"] and not played.melee)


def report(folder):
    roots, by_id = read(folder)
    faults, verdicts, units = [], defaultdict(dict), 0
    for root in roots:
        for entry in root.findall(".//selectionEntry[@type='model']"):
            profiles, name = profiles_of(entry, by_id), entry.get("name").strip()
            kinds = [link.get("name") for link in entry.findall("categoryLinks/*")]
            lines = [profile for profile in entry.iter("profile") if profile.get("typeName") == "Unit"]
            rest = [profile for profile in profiles if profile not in lines]
            for line in lines:
                force = imported(
                    fighter(name, 1, *map(exported, [line, *rest]), categories=kinds), root.get("name")
                )
                faults += [f"{name}: {fault}" for fault in unit_faults(force, values_of(line))]
                units += 1
            left_out = {key_of(rule) for rule in force.simulated[0].left_out} if lines else set()
            for profile in rest if lines else []:
                kind, rule = values_of(profile).get("Type", ""), profile.get("name").strip()
                if profile.get("typeName") == "Ability" or kind.startswith(("Ability", "Spell")):
                    variant = (
                        "true" in (entry.get("hidden"), profile.get("hidden"))
                        and root.get("name") != "Mercenaries"
                    )
                    idle = not terms_of(rule) and rule not in RULES_OF_EVERY_MODEL
                    verdict = (
                        "not simulated" if key_of(rule) in left_out else "left out" if idle else "simulated"
                    )
                    if verdicts["all"].get(rule) != "not simulated":
                        verdicts["all"][rule] = verdict
                    if not variant:
                        verdicts["without variants"][rule] = verdicts["all"][rule]
    weapons = [profile for root in roots for profile in root.findall(".//profile[@typeName='Weapon']")]
    faults += [f"{profile.get('name')}: {fault}" for profile in weapons for fault in weapon_faults(profile)]
    print(f"{units} units and {len(weapons)} weapons, {len(faults)} faults", *faults, sep="\n  ")
    for scope, found in verdicts.items():
        names = {
            verdict: sorted(rule for rule in found if found[rule] == verdict)
            for verdict in ("simulated", "not simulated", "left out")
        }
        print(f"{scope}: {len(names['simulated'])} of {len(found) - len(names['left out'])} simulated")
        for verdict in ("not simulated", "left out"):
            print(f"  {verdict} ({len(names[verdict])}): {'; '.join(names[verdict])}")


if __name__ == "__main__":
    report(sys.argv[1])
