# Burrow's server. Build it from the repository's root:
#
#   docker build -f examples/burrow/Dockerfile -t burrow .
#   docker run -p 8080:8080 -p 8080:8080/udp -v burrow:/data burrow

FROM golang:1.26 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -trimpath -o /out/serve ./examples/burrow/serve \
 && /out/serve -out /out/site \
 && mkdir /data

FROM scratch
COPY --from=build /out /
COPY --from=build --chown=65532:65532 /data /data
USER 65532:65532
VOLUME /data
EXPOSE 8080/tcp 8080/udp 9090/tcp
ENTRYPOINT ["/serve", "-site=/site", "-world=/data/burrow.world", "-listen=:8080", "-admin=:9090"]
