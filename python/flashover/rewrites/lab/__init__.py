"""What runs in the child process that has Spark, the user's UDFs and the candidates."""
