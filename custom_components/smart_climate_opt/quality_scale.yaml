rules:
  # Bronze
  action-setup: done
  appropriate-polling:
    status: done
    comment: No entity polls. Providers are asked shortly before the quarter-hourly decisions.
  brands: done
  common-modules:
    status: done
    comment: There are two coordinators, in runtime/home.py and runtime/room.py; the base entity is in entity.py.
  config-flow-test-coverage: done
  config-flow: done
  dependency-transparency:
    status: done
    comment: The only requirement is numpy, which Home Assistant ships.
  docs-actions: done
  docs-conditions:
    status: exempt
    comment: There are no conditions.
  docs-high-level-description: done
  docs-installation-instructions: done
  docs-removal-instructions: done
  docs-triggers:
    status: exempt
    comment: There are no triggers. The advice event is described in docs/entities.md.
  entity-event-setup: done
  entity-unique-id: done
  has-entity-name: done
  runtime-data: done
  test-before-configure:
    status: exempt
    comment: There is no connection to test. The forms check the entities that are chosen.
  test-before-setup:
    status: exempt
    comment: Any input may come late, and a room has to run without it.
  unique-config-entry: done

  # Silver
  action-exceptions: done
  config-entry-unloading: done
  docs-configuration-parameters: done
  docs-installation-parameters: done
  entity-unavailable:
    status: done
    comment: A room's controls stay available in a fault, so that it can be switched off.
  integration-owner:
    status: todo
    comment: The manifest names no code owner until the repository has a public address.
  log-when-unavailable: done
  parallel-updates: done
  reauthentication-flow:
    status: exempt
    comment: There are no credentials.
  test-coverage: done

  # Gold
  devices: done
  diagnostics: done
  discovery-update-info:
    status: exempt
    comment: Nothing is on the network.
  discovery:
    status: exempt
    comment: Nothing is on the network. The forms fill themselves in from the area and the Energy dashboard.
  docs-data-update: done
  docs-examples: done
  docs-known-limitations: done
  docs-supported-devices: done
  docs-supported-functions: done
  docs-troubleshooting: done
  docs-use-cases: done
  dynamic-devices:
    status: done
    comment: A room's device comes with its subentry.
  entity-category: done
  entity-device-class: done
  entity-disabled-by-default:
    status: exempt
    comment: No entity is noisy, and one that a room has no use for is not created.
  entity-translations: done
  exception-translations:
    status: todo
    comment: Actions and set-up are translated. Why a bundle is refused comes from the engine, in English.
  icon-translations: done
  reconfiguration-flow: done
  repair-issues: done
  stale-devices:
    status: done
    comment: A room's device goes with its subentry.

  # Platinum
  async-dependency:
    status: exempt
    comment: The engine does no input or output; its arithmetic runs in the executor.
  inject-websession:
    status: exempt
    comment: No HTTP request is made.
  strict-typing: done
