# kgt with its service, for docker-compose.yml. See docs/service.md.
FROM python:3.12-slim
COPY pyproject.toml constraints.txt README.md NOTICE /source/
COPY cypher /source/cypher
COPY kg_thesaurus /source/kg_thesaurus
RUN pip install --no-cache-dir -c /source/constraints.txt "/source[serve]" \
    && useradd --create-home kgt \
    && install -d -o kgt /data
USER kgt
ENV KGT_HOME=/data/home KGT_DOWNLOADS=/data/downloads HF_HOME=/data/models NUMBA_CACHE_DIR=/data/kernels
ENTRYPOINT ["kgt"]
