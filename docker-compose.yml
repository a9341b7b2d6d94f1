# Neo4j Community with Browser, on this machine only. See docs/server.md.
services:
  # The image refuses some passwords, and would then restart for ever.
  password-check:
    image: neo4j:5.26-community
    environment:
      PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
    entrypoint:
      - sh
      - -c
      - case "$$PASSWORD" in */* | -*) ;; ????????*) exit 0;; esac; echo "NEO4J_PASSWORD needs 8 characters or more, no /, and no - at its start"; exit 1

  neo4j:
    image: neo4j:5.26-community
    depends_on:
      password-check:
        condition: service_completed_successfully
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    environment:
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_browser_post__connect__cmd: "config maxNeighbours: 20, autoComplete: false"
      # Keeps Browser from calling analytics hosts.
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data: blob:; font-src 'self' data:; style-src 'self'
        'unsafe-inline'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; connect-src
        'self' http://127.0.0.1:* ws://127.0.0.1:* ws://localhost:*
      NEO4J_server_memory_heap_max__size: 2G
      NEO4J_server_memory_pagecache_size: 1G
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: [CMD, wget, --quiet, --spider, "http://127.0.0.1:7474"]
      interval: 5s
      timeout: 5s
      retries: 30
    restart: unless-stopped

  # The API and the workbench. It refuses to start without KGT_TOKEN. See docs/service.md.
  kgt:
    profiles: [serve]
    build: .
    command: [serve, --host, 0.0.0.0, --allow-host, localhost, --allow-host, kgt]
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - 127.0.0.1:8474:8474
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: ${NEO4J_PASSWORD:?set NEO4J_PASSWORD}
      KGT_TOKEN: ${KGT_TOKEN:-}
    volumes:
      - kgt-data:/data
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8474/')"]
      interval: 10s
      timeout: 5s
      retries: 12
    restart: on-failure:3

volumes:
  kgt-data:
  neo4j-data:
