app:
  jdbc: jdbc:sqlite:app.db
  role: target
