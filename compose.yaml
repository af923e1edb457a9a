# The whole stack on one machine: docker compose up --build
# docs/deployment.md says how to sign in, and how to run it without the samples.
name: acrostream

x-settings: &settings
  ACROSTREAM_KAFKA: kafka:19092
  ACROSTREAM_STORE: redis://redis:6379/0
  ACROSTREAM_STORE_PASSWORD_FILE: /secrets/redis/password

x-confined: &confined
  restart: unless-stopped
  security_opt: [no-new-privileges:true]
  cap_drop: [ALL]
  logging:
    driver: local

x-acrostream: &acrostream
  <<: *confined
  image: acrostream:0.1.0
  # The service `secrets` builds it.
  pull_policy: never
  environment: *settings
  env_file:
    - path: acrostream.env
      required: false
  volumes:
    - redis-secret:/secrets/redis:ro
  depends_on:
    redis: {condition: service_healthy}
    topics: {condition: service_completed_successfully}

x-probe: &probe
  interval: 10s
  timeout: 5s
  start_period: 2m

x-worker: &worker
  <<: *acrostream
  stop_grace_period: 30s
  healthcheck:
    <<: *probe
    test:
      - CMD
      - python
      - -c
      - from urllib.request import urlopen; urlopen("http://127.0.0.1:9464/readyz")

services:
  secrets:
    <<: *confined
    image: acrostream:0.1.0
    build: .
    pull_policy: never
    restart: "no"
    network_mode: none
    working_dir: /opt
    command: [python, -m, deploy.compose.make_secrets, /secrets]
    volumes:
      - ./deploy:/opt/deploy:ro
      - api-secret:/secrets/api
      - grafana-secret:/secrets/grafana
      - redis-secret:/secrets/redis

  kafka:
    <<: *confined
    image: apache/kafka:4.3.1
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INSIDE://:19092,OUTSIDE://:9092,CONTROLLER://127.0.0.1:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,OUTSIDE://127.0.0.1:${KAFKA_PORT:-9092}
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,OUTSIDE:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@127.0.0.1:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1
    ports: ["127.0.0.1:${KAFKA_PORT:-9092}:9092"]
    volumes: [kafka:/var/lib/kafka/data]
    stop_grace_period: 1m
    healthcheck:
      <<: *probe
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, kafka:19092]
      timeout: 20s

  redis:
    <<: *confined
    image: redis:7.4-alpine
    user: redis
    # The store holds records, not a cache: every write is logged, and nothing is evicted.
    command:
      - redis-server
      - /secrets/redis/redis.conf
      - --appendonly
      - "yes"
      - --maxmemory-policy
      - noeviction
    volumes:
      - redis:/data
      - redis-secret:/secrets/redis:ro
    depends_on:
      secrets: {condition: service_completed_successfully}
    healthcheck:
      <<: *probe
      test:
        - CMD-SHELL
        - REDISCLI_AUTH=$$(cat /secrets/redis/password) redis-cli ping | grep -q PONG

  topics:
    <<: *acrostream
    restart: "no"
    command: [acrostream, topics, create, --partitions, "${PARTITIONS:-4}"]
    depends_on:
      kafka: {condition: service_healthy}
      secrets: {condition: service_completed_successfully}

  list-updater:
    <<: *acrostream
    command: acrostream watchlist update ${LISTS:-ofac-sdn un} --every 1h

  screening:
    <<: *worker
    command: [acrostream, worker, --only, screening]

  expansion:
    <<: *worker
    command: [acrostream, worker, --only, expansion]

  api:
    <<: *acrostream
    command: [acrostream, serve, --port, "8000"]
    environment:
      <<: *settings
      ACROSTREAM_API_KEYS_FILE: /secrets/api/keys
    ports: ["127.0.0.1:${API_PORT:-8000}:8000"]
    volumes:
      - api-secret:/secrets/api:ro
      - redis-secret:/secrets/redis:ro
    stop_grace_period: 30s
    healthcheck:
      <<: *probe
      test:
        - CMD
        - python
        - -c
        - from urllib.request import urlopen; urlopen("http://127.0.0.1:8000/readyz")

  traffic:
    <<: *acrostream
    working_dir: /opt
    command: [python, -m, deploy.traffic, --rate, "${RATE:-10}"]
    volumes:
      - ./deploy:/opt/deploy:ro
      - redis-secret:/secrets/redis:ro

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.5.0
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      # The dashboards compare with the week before.
      - --storage.tsdb.retention.time=35d
    ports: ["127.0.0.1:${PROMETHEUS_PORT:-9090}:9090"]
    volumes:
      - ./deploy/prometheus:/etc/prometheus:ro
      - prometheus:/prometheus

  grafana:
    <<: *confined
    image: grafana/grafana:12.4.4
    environment:
      GF_SECURITY_ADMIN_PASSWORD__FILE: /secrets/grafana/password
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/acrostream/match-rates.json
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_ANALYTICS_CHECK_FOR_UPDATES: "false"
      GF_ANALYTICS_CHECK_FOR_PLUGIN_UPDATES: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    ports: ["127.0.0.1:${GRAFANA_PORT:-3000}:3000"]
    volumes:
      - ./deploy/grafana/provisioning/dashboards:/etc/grafana/provisioning/dashboards:ro
      - ./deploy/grafana/provisioning/datasources:/etc/grafana/provisioning/datasources:ro
      - ./deploy/grafana/dashboards:/etc/grafana/acrostream:ro
      - grafana:/var/lib/grafana
      - grafana-secret:/secrets/grafana:ro
    depends_on:
      prometheus: {condition: service_started}
      secrets: {condition: service_completed_successfully}

volumes:
  api-secret:
  grafana:
  grafana-secret:
  kafka:
  prometheus:
  redis:
  redis-secret:
