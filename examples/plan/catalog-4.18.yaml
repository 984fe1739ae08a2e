# Two updates lift its ceiling.
schema: olm.package
name: quarry
defaultChannel: stable
---
schema: olm.channel
package: quarry
name: stable
entries:
- {name: quarry.v1.4.0}
- {name: quarry.v1.5.0, replaces: quarry.v1.4.0}
- {name: quarry.v1.6.0, replaces: quarry.v1.5.0}
---
schema: olm.bundle
package: quarry
name: quarry.v1.4.0
image: registry.example.com/quarry-bundle:1.4.0
properties:
- {type: olm.package, value: {packageName: quarry, version: 1.4.0}}
- {type: olm.maxOpenShiftVersion, value: "4.18"}
---
schema: olm.bundle
package: quarry
name: quarry.v1.5.0
image: registry.example.com/quarry-bundle:1.5.0
properties:
- {type: olm.package, value: {packageName: quarry, version: 1.5.0}}
- {type: olm.maxOpenShiftVersion, value: "4.18"}
---
schema: olm.bundle
package: quarry
name: quarry.v1.6.0
image: registry.example.com/quarry-bundle:1.6.0
properties:
- {type: olm.package, value: {packageName: quarry, version: 1.6.0}}
- {type: olm.maxOpenShiftVersion, value: "4.20"}
---
# Nothing here runs on 4.20.
schema: olm.package
name: courier
defaultChannel: stable-2
---
schema: olm.channel
package: courier
name: stable-2
entries:
- {name: courier.v2.1.0}
---
schema: olm.bundle
package: courier
name: courier.v2.1.0
image: registry.example.com/courier-bundle:2.1.0
properties:
- {type: olm.package, value: {packageName: courier, version: 2.1.0}}
- {type: olm.maxOpenShiftVersion, value: "4.19"}
---
# The only catalog with an edge from 0.9.0.
schema: olm.package
name: keyring
defaultChannel: stable
---
schema: olm.channel
package: keyring
name: stable
entries:
- {name: keyring.v0.9.0}
- {name: keyring.v1.0.0, replaces: keyring.v0.9.0}
---
schema: olm.bundle
package: keyring
name: keyring.v0.9.0
image: registry.example.com/keyring-bundle:0.9.0
properties:
- {type: olm.package, value: {packageName: keyring, version: 0.9.0}}
---
schema: olm.bundle
package: keyring
name: keyring.v1.0.0
image: registry.example.com/keyring-bundle:1.0.0
properties:
- {type: olm.package, value: {packageName: keyring, version: 1.0.0}}
---
# It declares no ceiling.
schema: olm.package
name: almanac
defaultChannel: stable
---
schema: olm.channel
package: almanac
name: stable
entries:
- {name: almanac.v3.0.0}
---
schema: olm.bundle
package: almanac
name: almanac.v3.0.0
image: registry.example.com/almanac-bundle:3.0.0
properties:
- {type: olm.package, value: {packageName: almanac, version: 3.0.0}}
