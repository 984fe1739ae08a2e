# The target needs no catalog, but with one the plan can tell what will be missing.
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
# The old channel is gone.
schema: olm.package
name: courier
defaultChannel: stable-3
---
schema: olm.channel
package: courier
name: stable-3
entries:
- {name: courier.v3.0.0}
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
# Unchanged.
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
