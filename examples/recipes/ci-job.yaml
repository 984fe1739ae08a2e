# A GitHub Actions job for a runner that has upgrade-gate and a kubeconfig. It fails unless the
# verdict is Upgradeable, and puts the report on the run's summary page.
name: May the cluster be upgraded?
on:
  workflow_dispatch:
    inputs:
      version: {description: The version to upgrade to, required: true, type: string}
jobs:
  check:
    runs-on: self-hosted
    steps:
      - env:
          VERSION: ${{ inputs.version }}
        run: upgrade-gate check --to "$VERSION" -o markdown >>"$GITHUB_STEP_SUMMARY"
