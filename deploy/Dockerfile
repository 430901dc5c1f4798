# Built from the root of an unpacked distribution: docker build -f deploy/Dockerfile -t backhaul .
FROM eclipse-temurin:25-jre

RUN useradd --system --uid 10001 --home-dir /var/lib/backhaul backhaul \
    && install -d -o backhaul -m 700 /var/lib/backhaul
COPY bin /opt/backhaul/bin
COPY lib /opt/backhaul/lib
COPY plugins /opt/backhaul/plugins
COPY LICENSE THIRD-PARTY.txt /opt/backhaul/
# It fails where the archive was built for another processor, and commands then start more slowly.
RUN /opt/backhaul/bin/backhaul-prepare || true

ENV PATH=/opt/backhaul/bin:$PATH BACKHAUL_HOME=/var/lib/backhaul
USER 10001
WORKDIR /var/lib/backhaul
VOLUME /var/lib/backhaul
EXPOSE 8470

ENTRYPOINT ["backhaul"]
CMD ["serve", "--bind", "0.0.0.0"]
