server:
  address: 127.0.0.1

millrace:
  name: shop
  data: orders-data

management:
  endpoint.health.group.readiness.include: readinessState, millrace
  endpoints.web.exposure.include: health, metrics
