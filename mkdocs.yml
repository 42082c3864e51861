# The manual as a site: `mkdocs serve` shows it, and `mkdocs build --strict` fails on a broken link.
site_name: wargym
site_description: Tabletop wargames as fast Gymnasium environments, with bots worth playing
site_dir: build/site
use_directory_urls: false
theme:
  name: readthedocs
  highlightjs: false # it would be fetched from another host
  sticky_navigation: false # it would scroll the search box out of sight
extra_css: [site.css]
extra_javascript: [site.js]
plugins:
  - search: { separator: '[\s\-:=]+' }
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/navigation.py]
validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Getting started: index.md
  - upgrading.md
  - Games: [chariot.md, cqb.md, cqb-files.md, pairing.md, passe-a-dix.md, squad.md, ground.md]
  - Players: [web.md, solo.md, horde.md]
  - Captains: [captain.md, sheets.md, tournament.md]
  - Researchers:
      [environments.md, agents.md, training.md, leagues.md, studies.md, scale.md, benchmark.md, performance.md]
  - Developers: [own-game.md, architecture.md]
