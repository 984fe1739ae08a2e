# A tag such as v0.1.0 builds static binaries and a multi-arch image. The repository needs the
# variables REGISTRY, IMAGE and REGISTRY_USER, and the secret REGISTRY_PASSWORD.
name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
env:
  IMAGE: ${{ vars.REGISTRY }}/${{ vars.IMAGE }}
jobs:
  build:
    strategy:
      matrix:
        include:
          - {arch: amd64, runner: ubuntu-24.04}
          - {arch: arm64, runner: ubuntu-24.04-arm}
    runs-on: ${{ matrix.runner }}
    env:
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v4
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ vars.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - name: Build the image, and take its static binary
        run: |
          tag="$IMAGE:${GITHUB_REF_NAME#v}-$ARCH"
          docker build -f Containerfile --build-arg "UPGRADE_GATE_COMMIT=$GITHUB_SHA" -t "$tag" .
          docker cp "$(docker create "$tag"):/upgrade-gate" upgrade-gate
          ./upgrade-gate --version | grep -F "upgrade-gate ${GITHUB_REF_NAME#v} "
          ./upgrade-gate check --from examples/cluster --to 4.18.10
          ln -s upgrade-gate kubectl-upgrade_gate
          ln -s upgrade-gate oc-upgrade_gate
          tar -czf "upgrade-gate-$GITHUB_REF_NAME-linux-$ARCH.tar.gz" upgrade-gate ./*-upgrade_gate LICENSE
          docker push "$tag"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.arch }}
          path: "*.tar.gz"
  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - uses: docker/login-action@v3
        with:
          registry: ${{ vars.REGISTRY }}
          username: ${{ vars.REGISTRY_USER }}
          password: ${{ secrets.REGISTRY_PASSWORD }}
      - name: Join the images, and publish the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          tag="$IMAGE:${GITHUB_REF_NAME#v}"
          docker buildx imagetools create -t "$tag" "$tag-amd64" "$tag-arm64"
          sha256sum ./*.tar.gz >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --generate-notes ./*.tar.gz SHA256SUMS
