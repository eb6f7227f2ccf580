FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY cmd cmd
COPY internal internal
COPY pkg pkg
ARG TARGETARCH VERSION
ENV CGO_ENABLED=0 GOFLAGS=-trimpath
RUN GOARCH=$TARGETARCH go build \
      -ldflags="-s -w -X github.com/gooseneck/gooseneck/internal/cli.release=$VERSION" -o /out/ ./cmd/... \
 && for program in pan kitchen carte; do ln -s $program /out/$program.sh; done
RUN go run ./internal/packaging -notices > /THIRD-PARTY-NOTICES.txt

# The programs need no other file, but the Shell entries of jobs need a shell and its tools.
FROM debian:trixie-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /out/ /usr/local/bin/
COPY LICENSE /usr/share/doc/gooseneck/
COPY --from=build /THIRD-PARTY-NOTICES.txt /usr/share/doc/gooseneck/
RUN useradd --uid 1000 --create-home gooseneck && install -d -o gooseneck /work
USER 1000
WORKDIR /work
CMD ["kitchen", "-help"]
