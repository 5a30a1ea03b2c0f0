Two sparse loads, with guesses
7 1 1 1 4
RUA 2 2 2 0
(3I2) (3I2) (4F5.1) (4F5.1)
MG 2 3
 1 2 3
 1 2
  4.0  3.0
 1 3 4
 1 2 2
  2.0  5.0  7.0
  0.0  0.0  0.0  0.0
