// The body of a test of arrays whose TItem is a complex number.
var
  A: clVector;
  M: clMatrix;
  Src, Dst: TArray<TItem>;
  I: Integer;

  procedure ExpectDst(const Expected: array of Double; const What: string);
  var
    Wide: TDoubleArray;
    Item: TItem;
  begin
    Wide := nil;
    for Item in Dst do
      Wide := Concat(Wide, TDoubleArray.Create(Item.Re, Item.Im));
    ExpectArray(Wide, Expected, What);
  end;

begin
  Src := nil;
  Dst := nil;
  SetLength(Src, 3);
  for I := 0 to 2 do
  begin
    Src[I].Re := 2 * I + 1;
    Src[I].Im := 2 * I + 2;
  end;
  A.CopyFromArray(Src);
  ExpectComplex(A, [1, 2, 3, 4, 5, 6], 'loaded');
  A.CopyFromArray(Src, 2, 1);
  A.CopyToArray(Dst);
  ExpectDst([1, 2, 3, 4, 1, 2], 'a range written');
  A.CopyToArray(Dst, 1, 2);
  ExpectDst([3, 4, 1, 2], 'a range read');
  A.SizeToArray(Dst, 1);
  Expect(Length(Dst), 1, 'SizeToArray with Len');
  A.SizeToArray(Dst);
  Expect(Length(Dst), 3, 'SizeToArray');

  A.CopyFromBuffer(PItem(@Src[1]), 2);
  A.CopyFromBuffer(PItem(@Src[0]), 1, 1, 1);
  A.CopyToBuffer(Dst);
  A.CopyToBuffer(PItem(@Dst[2]), 1, 0, 1);
  ExpectDst([3, 4, 1, 2, 3, 4], 'buffers');

  M.CopyFromArray(3, 1, Src);
  Expect(M.CValues[2, 0], Cplx(5, 6), 'a matrix');

  A.SetIt(False, [7, 8, 9, 10]);
  A.CopyToArray(Dst);
  ExpectDst([7, 8, 9, 10], 'real data as pairs');
  try
    A.CopyFromArray(Src, 0, 1);
    MustHaveRaised;
  except
    ExpectRaised(EMtxVecInvalidArgument, 'complex');
  end;
end;
