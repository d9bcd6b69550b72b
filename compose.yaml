# UNTESTED: this file has never been run. scripts/servers starts the same four servers without Docker.
#
# They are for development: they listen on loopback only, and have no passwords worth the name. After
# `docker compose up --wait`, these are values for millrace.yaml, and point scripts/test at them:
#
#   export MILLRACE_TEST_POSTGRES=postgresql://millrace:millrace@127.0.0.1:5432/millrace
#   export MILLRACE_TEST_MONGODB=mongodb://127.0.0.1:27017/millrace
#   export MILLRACE_TEST_ELASTICSEARCH=http://127.0.0.1:9200
#   export MILLRACE_TEST_OPENSEARCH=http://127.0.0.1:9201

x-patience: &patience
  interval: 2s
  retries: 60

x-search-health: &search-health
  <<: *patience
  test: curl -fs http://127.0.0.1:9200/_cluster/health

services:
  postgres:
    image: postgres:15
    command: postgres -c max_connections=400
    environment:
      POSTGRES_USER: millrace
      POSTGRES_PASSWORD: millrace
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      <<: *patience
      test: pg_isready -h 127.0.0.1 -U millrace

  mongodb:
    image: mongo:8.0
    command: mongod --replSet millrace --bind_ip_all
    ports: ["127.0.0.1:27017:27017"]
    # Change streams need a replica set, so the first check makes one.
    healthcheck:
      <<: *patience
      test:
        - CMD
        - mongosh
        - --quiet
        - --eval
        - >-
          try { rs.status() } catch { rs.initiate({_id: "millrace", members: [{_id: 0, host: "127.0.0.1:27017"}]}) };
          quit(db.hello().isWritablePrimary ? 0 : 1)

  elasticsearch:
    image: elasticsearch:8.19.21
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms512m -Xmx512m
    ports: ["127.0.0.1:9200:9200"]
    healthcheck: *search-health

  opensearch:
    image: opensearchproject/opensearch:2.19.6
    environment:
      discovery.type: single-node
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms512m -Xmx512m
    ports: ["127.0.0.1:9201:9200"]
    healthcheck: *search-health
