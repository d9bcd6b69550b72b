# UNTESTED: this image has never been built or run.
#
#   docker build -t millrace .
#   docker run -p 127.0.0.1:7700:7700 -e MILLRACE_TOKEN=choose-one -v millrace:/data millrace
#
# To use your own settings, mount a file over /etc/millrace/millrace.yaml. It must listen on 0.0.0.0, and so set tokens.
# FoundationDB's client library is not in the image.
FROM maven:3.9-eclipse-temurin-17 AS build
WORKDIR /source
COPY . .
RUN scripts/package && tar -xzf target/millrace.tar.gz -C /opt

FROM eclipse-temurin:17-jre
COPY --from=build /opt/millrace /opt/millrace
RUN useradd --system millrace \
    && install -d -o millrace /data \
    && mkdir /etc/millrace \
    && echo 'http: {host: 0.0.0.0, tokens: {admin: "${MILLRACE_TOKEN}"}}' >/etc/millrace/millrace.yaml
USER millrace
ENV PATH=/opt/millrace/bin:$PATH JAVA_OPTS=-XX:MaxRAMPercentage=60
VOLUME /data
EXPOSE 7700
ENTRYPOINT ["millrace"]
CMD ["serve", "--config", "/etc/millrace/millrace.yaml", "--data", "/data"]
