"""Builders of small files. The exports have the real builders' shapes and invented contents."""

import json
from xml.etree.ElementTree import Element, SubElement, tostring

import tomli_w

from wargym.envs.cqb.files.forces.force import read_force


def model(unit, *kit, **keys):
    return {"unit": unit, "kit": list(kit), **keys}


def band(folder, *models, **keys):
    path = folder / "band.toml"
    path.write_text(tomli_w.dumps({**keys, "models": list(models)}), encoding="utf-8")
    return read_force(path, "band")


def imported(folder, tree, kind="band"):
    path = folder / "export.json"
    path.write_text(json.dumps(tree))
    return read_force(path, kind)


def told(force):
    return "\n".join(force.warnings)


def profile(type_name, name, **values):
    characteristics = [{"name": key, "$text": text} for key, text in values.items()]
    return {"typeName": type_name, "name": name, "characteristics": characteristics}


def stats(name, move='6"/Infantry', ranged="+0 Dice", melee="+0 Dice", armour="0", base="25mm"):
    return profile("Unit", name, Movement=move, Ranged=ranged, Melee=melee, Armour=armour, Base=base)


def ability(name, text):
    return profile("Ability", name, Description=text)


def selection(name, cost=0, *profiles, kit=(), categories=(), **keys):
    return {
        "type": "upgrade",
        "name": name,
        "number": 1,
        "costs": [{"name": "Ducats", "value": cost}] if cost else [],
        "categories": [{"name": category} for category in categories],
        "profiles": list(profiles),
        "selections": list(kit),
        **keys,
    }


def fighter(name, cost, *profiles, **keys):
    return selection(name, cost, *profiles, type="model", **keys)


def weapon(name, cost, hands, reach, keywords="-", rules="-", **keys):
    printed = profile("Weapon", name, Type=hands, Range=reach, Keywords=keywords, Rules=rules)
    return selection(name, cost, printed, **keys)


def battlekit(name, cost, kind, keywords="-", rules="-", **keys):
    printed = profile("Battlekit", name, Type=kind, Range="-", Keywords=keywords, Rules=rules)
    return selection(name, cost, printed, **keys)


def roster(*selections, faction="Salt Wardens", **keys):
    forces = [{"catalogueName": faction, "selections": list(selections)}]
    return {"roster": {"name": "Crypt patrol", "gameSystemName": "Trench Crusade", "forces": forces, **keys}}


def as_xml(tree):
    def fill(element, table):
        for key, value in table.items():
            if key == "$text":
                element.text = value
            elif isinstance(value, list):
                group = SubElement(element, key)
                for item in value:
                    fill(SubElement(group, "category" if key == "categories" else key[:-1]), item)
            else:
                element.set(key, str(value))

    root = Element("roster", xmlns="http://www.battlescribe.net/schema/rosterSchema")
    fill(root, tree["roster"])
    return tostring(root, encoding="utf-8", xml_declaration=True)


def purchase(cost, glory=False):
    return {"cost_value": cost, "cost_type": int(glory)}


def recruit(entry, cost, *equipment, name="", glory=False, **keys):
    kit = [
        {"purchase": purchase(price), "equipment": {"name": item, "equipment_id": {"object_id": slug}}}
        for item, slug, price in equipment
    ]
    own = {"id": name, "name": name, "model": entry, "active": "active", "equipment": kit}
    return {"purchase": purchase(cost, glory), "model": own | keys}


def record(*recruits, faction="fc_newantioch", **keys):
    faction = {"faction_property": {"object_id": faction}}
    data = {"name": "Crypt patrol", "ducat_bank": 350, "faction": faction, "models": list(recruits), **keys}
    return {"id": 1, "warband_id": 1, "warband_data": json.dumps(data)}
