bus:
  kafka: 127.0.0.1:9092
app:
  jdbc: jdbc:postgresql://127.0.0.1:5432/app
  user: postgres
  password: ${POSTGRES_PASSWORD}
  role: target
