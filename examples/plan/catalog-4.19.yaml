# Older versions have been dropped.
schema: olm.package
name: quarry
defaultChannel: stable
---
schema: olm.channel
package: quarry
name: stable
entries:
- {name: quarry.v1.6.0}
---
schema: olm.bundle
package: quarry
name: quarry.v1.6.0
image: registry.example.com/quarry-bundle:1.6.0
properties:
- {type: olm.package, value: {packageName: quarry, version: 1.6.0}}
- {type: olm.maxOpenShiftVersion, value: "4.20"}
---
# The way on is in a new channel, and needs a newer keyring.
schema: olm.package
name: courier
defaultChannel: stable-3
---
schema: olm.channel
package: courier
name: stable-2
entries:
- {name: courier.v2.1.0}
---
schema: olm.channel
package: courier
name: stable-3
entries:
- {name: courier.v3.0.0, skipRange: ">=2.0.0 <3.0.0"}
---
schema: olm.bundle
package: courier
name: courier.v2.1.0
image: registry.example.com/courier-bundle:2.1.0
properties:
- {type: olm.package, value: {packageName: courier, version: 2.1.0}}
- {type: olm.maxOpenShiftVersion, value: "4.19"}
---
schema: olm.bundle
package: courier
name: courier.v3.0.0
image: registry.example.com/courier-bundle:3.0.0
properties:
- {type: olm.package, value: {packageName: courier, version: 3.0.0}}
- {type: olm.maxOpenShiftVersion, value: "4.21"}
- {type: olm.package.required, value: {packageName: keyring, versionRange: ">=1.0.0"}}
---
# Too late to leave 0.9.0.
schema: olm.package
name: keyring
defaultChannel: stable
---
schema: olm.channel
package: keyring
name: stable
entries:
- {name: keyring.v1.0.0}
---
schema: olm.bundle
package: keyring
name: keyring.v1.0.0
image: registry.example.com/keyring-bundle:1.0.0
properties:
- {type: olm.package, value: {packageName: keyring, version: 1.0.0}}
---
# Its last catalog.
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
---
schema: olm.deprecations
package: almanac
entries:
- reference: {schema: olm.package}
  message: almanac is no longer maintained.
