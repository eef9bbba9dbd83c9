# A tag vX.Y.Z publishes binaries to the GitHub release, and the image and the chart to the repository's packages.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  REGISTRY: ghcr.io

jobs:
  version:
    runs-on: ubuntu-24.04
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - name: The tag, the crate and the chart agree
      run: |
        version=${GITHUB_REF_NAME#v}
        grep -Fx "version = \"$version\"" Cargo.toml
        grep -Fx "version: $version" charts/overprint/Chart.yaml
        grep -Fx "appVersion: $version" charts/overprint/Chart.yaml

  binaries:
    needs: version
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.runner }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - run: rustup update --no-self-update stable && rustup default stable
    - run: make dist
    - run: dist/overprint render -f examples/demo
    - uses: actions/upload-artifact@v4
      with:
        name: ${{ matrix.runner }}
        path: dist/*.tar.gz*
        if-no-files-found: error

  images:
    needs: version
    strategy:
      matrix:
        include:
        - {runner: ubuntu-24.04, arch: amd64}
        - {runner: ubuntu-24.04-arm, arch: arm64}
    runs-on: ${{ matrix.runner }}
    permissions:
      contents: read
      packages: write
    env:
      ARCH: ${{ matrix.arch }}
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - name: Build, try and push the image
      env:
        TOKEN: ${{ github.token }}
      run: |
        image=$REGISTRY/${GITHUB_REPOSITORY,,}:${GITHUB_REF_NAME#v}-$ARCH
        docker build --label "org.opencontainers.image.source=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" --tag "$image" .
        docker run --rm --volume "$PWD/examples:/examples:ro" "$image" render -f /examples/demo
        docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
        docker push "$image"

  publish:
    needs: [binaries, images]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      packages: write
    steps:
    - uses: actions/checkout@v4
      with:
        persist-credentials: false
    - uses: actions/download-artifact@v4
      with:
        path: dist
        merge-multiple: true
    - name: Publish the image for both architectures, the chart that names it, and the release
      env:
        GH_TOKEN: ${{ github.token }}
      run: |
        version=${GITHUB_REF_NAME#v}
        export REPOSITORY=$REGISTRY/${GITHUB_REPOSITORY,,}
        docker login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        docker buildx imagetools create --tag "$REPOSITORY:$version" "$REPOSITORY:$version"-{amd64,arm64}

        yq --inplace '.image.repository = strenv(REPOSITORY)' charts/overprint/values.yaml
        helm package charts/overprint --destination dist
        helm registry login "$REGISTRY" --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        helm push "dist/overprint-$version.tgz" "oci://$REGISTRY/${GITHUB_REPOSITORY_OWNER,,}/charts"

        hack/generate
        kubectl kustomize config >dist/overprint.yaml
        gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/*
