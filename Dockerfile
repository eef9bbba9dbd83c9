# Any image with Rust, a C compiler and a static libc will do for the build. The binary needs nothing at run time.
ARG BUILD_IMAGE=rust:1.95
ARG RUNTIME_IMAGE=scratch

FROM ${BUILD_IMAGE} AS build
WORKDIR /src
COPY . .
RUN make release

FROM ${RUNTIME_IMAGE}
LABEL org.opencontainers.image.title=Overprint \
      org.opencontainers.image.description="Stamps Kubernetes objects from layered supply-chain templates" \
      org.opencontainers.image.licenses=Apache-2.0
COPY LICENSE /licenses/
COPY --from=build /src/dist/overprint /usr/local/bin/overprint
# Numeric, so that the kubelet can verify runAsNonRoot.
USER 65532:65532
ENTRYPOINT ["/usr/local/bin/overprint"]
CMD ["controller"]
