! Each family of the Fortran interface, on at most 8 PEs. It holds for default kinds of any size.
program families
  implicit none
  include 'shmem.fh'
  integer :: me, pes, left, right, major, minor
  integer, save :: sync(SHMEM_REDUCE_SYNC_SIZE) = SHMEM_SYNC_VALUE
  character(SHMEM_MAX_NAME_LEN) :: name

  call shmem_init()
  me = shmem_my_pe()
  pes = shmem_n_pes()
  left = mod(me + pes - 1, pes)
  right = mod(me + 1, pes)
  major = -1
  call shmem_info_get_version(major, minor)
  call shmem_info_get_name(name)
  call check(major == SHMEM_MAJOR_VERSION .and. minor == 5 .and. name == SHMEM_VENDOR_STRING, 'info')
  call check(shmem_pe_accessible(right) .and. .not. shmem_pe_accessible(pes), 'pe_accessible')
  call check(shmem_addr_accessible(sync, right) .and. shmem_ptr(sync, me) == loc(sync), 'addresses')
  call use_heap()
  call put_and_get()
  call use_atomics()
  call move_among_all()
  call reduce()
  call shmem_finalize()
  if (me == 0) print '(a)', 'done'

contains

  subroutine check(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'failed on PE', me, what
    call shmem_global_exit(1)
  end subroutine

  subroutine use_heap()
    use iso_c_binding
    type(c_ptr) :: first, second
    real, pointer :: a(:), b(:)
    integer :: status
    call shpalloc(first, 0, status, 0)
    call check(status == -1, 'no length')
    call shpalloc(first, 100, status, 1)
    call shpalloc(second, 100, status, 1)
    call c_f_pointer(first, a, [100])
    call c_f_pointer(second, b, [100])
    a = me
    b = -1
    call shpclmove(first, 200, status, 0)
    call c_f_pointer(first, a, [200])
    call check(status == 1 .and. all(nint(a(:100)) == me), 'shpclmove')
    call shpdeallc(c_loc(b(2)), status, 0)
    call check(status == -5, 'within a block')
    call shpdeallc(second, status, 0)
    call check(status == 0, 'shpdeallc')
    call shpdeallc(second, status, 0)
    call check(status == -4, 'freed twice')
  end subroutine

  subroutine put_and_get()
    integer, save :: integers(5) = 0
    real, save :: reals(5) = 0
    double precision, save :: doubles(3) = 0
    complex, save :: complexes(3) = 0
    integer(8), save :: words(0:4) = 0
    character(4), save :: text = 'abcd'
    integer(8) :: got(2)
    real :: back(3)
    call shmem_integer_put(integers, [me, 7, 8], 2, right)
    call shmem_real_iput(reals, [1.0, 2.0, 3.0], 3, 2, 2, right)
    call shmem_double_put_nbi(doubles, [1d0, 2d0, 3d0], 2, right)
    call shmem_complex_put(complexes, [(1.0, 2.0), (3.0, 4.0), (5.0, 6.0)], 2, right)
    call shmem_character_put(text, 'xyz', 2, right)
    call shmem_ixput(words, [5_8, 6_8], [4, 1], 2, right)
    call shmem_barrier_all()
    call check(all(integers == [left, 7, 0, 0, 0]) .and. all(nint(reals) == [1, 0, 0, 3, 0]), 'put')
    call check(all(nint(doubles) == [1, 2, 0]) .and. all(nint(aimag(complexes)) == [2, 4, 0]), 'sizes')
    call check(text == 'xycd' .and. all(words == [0, 6, 0, 0, 5]), 'ixput')
    back = -1
    call shmem_real_iget(back, reals, 2, 3, 2, right)
    call shmem_ixget(got, words, [1, 4], 2, right)
    call check(all(nint(back) == [1, -1, 3]) .and. all(got == [6, 5]), 'iget')
    call shmem_get8_nbi(got, words(3), 2, right)
    call shmem_quiet()
    call check(all(got == [0, 5]), 'get')
  end subroutine

  subroutine use_atomics()
    integer(4), save :: small = 0
    integer(8), save :: large = 0
    real(8), save :: fraction = 0.5
    integer, save :: flag = -2, locks(2) = [0, 9], counter(1) = 0
    integer :: seen(1)
    call shmem_int4_add(small, 3_4, right)
    call shmem_fence()
    call check(shmem_int4_finc(small, right) == 3, 'finc')
    call check(shmem_int8_cswap(large, 0_8, 2_8**40, right) == 0, 'cswap')
    call check(shmem_int8_fadd(large, 1_8, right) == 2_8**40, 'fadd')
    call check(nint(4 * shmem_real8_swap(fraction, 0.25_8, right)) == 2, 'real swap')
    call check(shmem_swap(flag, -1, right) == -2, 'swap')
    call shmem_wait(flag, -2)
    call shmem_int8_wait_until(large, SHMEM_CMP_GT, 2_8**40)
    call check(flag == -1 .and. small == 4, 'wait')
    call shmem_set_lock(locks(1))
    call check(shmem_test_lock(locks(1)) == 1, 'test_lock')
    call shmem_integer_get(seen, counter, 1, 0)
    call shmem_integer_put(counter, seen + 1, 1, 0)
    call shmem_clear_lock(locks(1))
    call shmem_barrier(0, 0, pes, sync)
    call check(all(locks == [0, 9]) .and. (me > 0 .or. counter(1) == pes), 'lock')
  end subroutine

  subroutine move_among_all()
    integer(4), save :: source(8), dest(8, 4) = -1
    integer :: i
    source = [(int(10 * me + i, 4), i = 0, 7)]
    call shmem_broadcast4(dest(1, 1), source, 1, 1, 0, 0, pes, sync)
    call shmem_fcollect32(dest(1, 2), source, 1, 0, 0, pes, sync)
    call shmem_collect4(dest(1, 3), source, mod(me, 2), 0, 0, pes, sync)
    call shmem_alltoall32(dest(1, 4), source, 1, 0, 0, pes, sync)
    call check(all(dest(:2, 1) == [merge(-1, 10, me == 1), -1]), 'broadcast')
    call check(all(dest(:pes, 2) == [(10 * i, i = 0, pes - 1)]), 'fcollect')
    call check(all(dest(:pes / 2, 3) == [(10 * i, i = 1, pes - 1, 2)]), 'collect')
    call check(all(dest(:pes, 4) == [(10 * i + me, i = 0, pes - 1)]), 'alltoall')
  end subroutine

  subroutine reduce()
    integer(4), save :: bits
    real(16), save :: quad
    complex(8), save :: turn, work(SHMEM_REDUCE_MIN_WRKDATA_SIZE, 3)
    bits = 2_4**int(me, 4)
    quad = 1 + 2.0_16**(-100)
    turn = (0, 1)
    call shmem_int4_or_to_all(bits, bits, 1, 0, 0, pes, work(1, 1), sync)
    call shmem_real16_sum_to_all(quad, quad, 1, 0, 0, pes, work(1, 2), sync)
    call shmem_comp8_prod_to_all(turn, turn, 1, 0, 0, pes, work(1, 3), sync)
    call check(bits == 2**pes - 1 .and. nint((quad - pes) * 2.0_16**100) == pes, 'reductions')
    call check(abs(turn - (0.0_8, 1.0_8)**pes) < 1e-9, 'complex product')
  end subroutine
end program
