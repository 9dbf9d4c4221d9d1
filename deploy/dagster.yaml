# A Dagster instance for a cluster: copy it into DAGSTER_HOME on every machine. See docs/cluster.md.
telemetry:
  enabled: false
nux:
  enabled: false

storage:
  postgres:
    postgres_url:
      env: KG_ASSETS_POSTGRES_URL

run_launcher:
  module: dagster_celery.launcher
  class: CeleryRunLauncher
  config:
    broker:
      env: KG_ASSETS_REDIS_URL
    backend:
      env: KG_ASSETS_REDIS_URL
    default_queue: dagster

# The workers limit the work: each takes one run at a time for each of its slots.
concurrency:
  runs:
    max_concurrent_runs: -1

compute_logs:
  module: dagster._core.storage.noop_compute_log_manager
  class: NoOpComputeLogManager

retention:
  sensor:
    purge_after_days:
      skipped: 1
