int from_c(void) {
  int class = 3;
  return class + sizeof 'a';
}
