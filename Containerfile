# docker build -f Containerfile --build-arg UPGRADE_GATE_COMMIT=$(git rev-parse HEAD) -t upgrade-gate:0.1.0 .
FROM rust:1.95-alpine AS build
RUN apk add --no-cache musl-dev
ARG UPGRADE_GATE_COMMIT
WORKDIR /src
COPY Cargo.toml Cargo.lock build.rs ./
COPY src src
COPY e2e e2e
RUN cargo build --release --locked

FROM scratch
COPY --from=build /src/target/release/upgrade-gate /upgrade-gate
USER 65532:65532
ENTRYPOINT ["/upgrade-gate"]
