# Example Prometheus rules, for one deployment scraped as the job "millrace". metrics.md explains the metrics.
groups:
  - name: millrace
    rules:
      - alert: MillraceMemberDown
        expr: up{job="millrace"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: MillraceClusterSplit
        expr: min(millrace_cluster_members) < count(millrace_cluster_members)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Running members do not all see each other. Compare GET /cluster on each.

      - alert: MillraceDiskFull
        expr: sum by (instance) (rate(millrace_http_requests_seconds_count{status="507"}[5m])) > 0
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} refuses writes for lack of space. Make room; nothing acknowledged is lost."

      - alert: MillraceRequestsFailing
        expr: >-
          sum(rate(millrace_http_requests_seconds_count{status=~"5..", route!="/health/ready"}[5m]))
          / sum(rate(millrace_http_requests_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over 5% of requests fail. GET /health/ready gives the reasons.

      - alert: MillraceViewFailing
        expr: max by (view) (millrace_view_failing) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "View {{ $labels.view }} is not following the log. Run: millrace status"

      - alert: MillraceViewLagging
        expr: max by (view, copy) (millrace_view_lag_seconds) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The {{ $labels.copy }} copy of {{ $labels.view }} is over a minute behind. Is it paused or throttled?"

      - alert: MillraceNewProblems
        expr: max by (view) (delta(millrace_view_problems[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "View {{ $labels.view }} has new problems. Run: millrace problems {{ $labels.view }}"

      - alert: MillraceSourceWaiting
        expr: max by (source) (millrace_source_waiting) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "Source {{ $labels.source }} is not following its database. Run: millrace sources"

      - alert: MillraceSourceLagging
        expr: max by (source) (millrace_source_lag_seconds) > 60
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Source {{ $labels.source }} is over a minute behind its database. Is it paused or scanning?"

      - alert: MillraceConsumerFailing
        expr: max by (consumer) (millrace_consumer_held_streams) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Consumer {{ $labels.consumer }} keeps failing, and holds streams back. The application's log has the cause."

      - alert: MillraceErasureOverdue
        expr: max(millrace_erasures_overdue_seconds) > 6 * 3600
        labels: {severity: warning}
        annotations:
          summary: An erasure is not done, six hours after its purge was due. `millrace erasures` says what it waits for.

      - alert: MillraceAppendsSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(millrace_appends_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One append in a hundred takes over half a second. Look at the log's disk or database.

      - alert: MillraceOverloaded
        expr: sum by (instance) (rate(millrace_http_requests_seconds_count{status="429"}[5m])) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} is turning callers away. Add heap or members."

      - alert: MillraceViewLeftTheGrid
        expr: max by (view) (millrace_view_cached) == 0 and max by (view) (max_over_time(millrace_view_cached[1d])) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "View {{ $labels.view }} no longer fits in the grid, and is read more slowly. Add heap or members."

      - alert: MillraceHeapNearlyFull
        expr: jvm_gc_live_data_size_bytes / jvm_gc_max_data_size_bytes > 0.8
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Live data fills over 80% of the heap of {{ $labels.instance }}. Add heap or members."
