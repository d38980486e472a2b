// What holds for vectors and matrices, after Expressions.inc.
  ExpectAll(AddProduct(A, B, All(3)), 18, 'AddProduct(A, B, All(3))');
  ExpectAll(AddScaled(A, B, 3), 18, 'AddScaled(A, B, 3)');
  ExpectAll(AddScaled(A, B, Z), Cplx(10, 4), 'AddScaled(A, B, Z)');
  ExpectAll(ConjMul(A, All(Z)), Cplx(6, -6), 'ConjMul(A, All(Z))');
  ExpectAll(ExtendToComplex(A), Cplx(6, 0), 'ExtendToComplex(A)');
  ExpectAll(ExtendToComplex(A, False), Cplx(6, 6), 'ExtendToComplex(A, False)');
  ExpectAll(Normalize(A, 1, 2), 2.5, 'Normalize(A, 1, 2)');
  ExpectAll(Normalize(All(Z), Cplx(0, 4), 2), Cplx(0.5, -1.5), 'Normalize(All(Z), Cplx(0, 4), 2)');
  ExpectAll(Phase(All(Z)), 0.785398163, 'Phase(All(Z))');
  ExpectAll(PhaseSpectrum(All(Z)), 0.785398163, 'PhaseSpectrum(All(Z))');
  ExpectAll(PowerSpectrum(All(Z)), 2, 'PowerSpectrum(All(Z))');
  ExpectAll(Rem(A, 5), 1, 'Rem(A, 5)');
  ExpectAll(A, 6, 'the operand');
